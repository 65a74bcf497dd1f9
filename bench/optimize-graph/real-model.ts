// optimizeGraph on a small real model, which answers for the graph and writes the edits.
//   PENALTY=1 MODEL=HuggingFaceTB/SmolLM2-1.7B-Instruct scripts/real-model.sh serve
//   tsx bench/optimize-graph/real-model.ts [capitals|opposites] [BASE_URL] [STORE]
import { type LangGraphRunnableConfig, START, StateGraph, StateSchema } from "@langchain/langgraph";
import { ChatOpenAI } from "@langchain/openai";
import { z } from "zod";
import { optimizeGraph } from "../../dist/prompts/index.js";

const [name = "capitals", baseURL = "http://127.0.0.1:8089/v1", store = ":memory:"] =
  process.argv.slice(2);
const modelWith = (maxTokens: number, temperature: number) =>
  new ChatOpenAI({
    model: "SmolLM2-1.7B-Instruct",
    apiKey: "none",
    configuration: { baseURL },
    maxTokens,
    temperature,
  });
const [model, reflector] = [modelWith(16, 0), modelWith(120, 0.7)];

const State = new StateSchema({ text: z.string(), right: z.string() });
const step =
  (prompt: string) =>
  async ({ text }: { text: string }, { configurable }: LangGraphRunnableConfig) => ({
    text: (await model.invoke(`${text}\n\n${configurable!.prompts[prompt]}`)).text,
  });
const graph = new StateGraph(State)
  .addSequence({ find: step("find"), answer: step("answer") })
  .addEdge(START, "find")
  .compile();

// In each task, the second prompt is the planted fault.
const tasks = {
  capitals: {
    prompts: {
      find: "Which country is named above?",
      answer: "What is the currency of this country?",
    },
    sentence: (country: string) => `I fly to ${country} on Monday.`,
    feedback: () => "The answer must name the capital city.",
    pairs: `France Paris,Japan Tokyo,Italy Rome,Spain Madrid,Germany Berlin,Egypt Cairo,Peru Lima
Greece Athens,Russia Moscow,China Beijing,Portugal Lisbon,Austria Vienna,Ireland Dublin,Norway Oslo
Sweden Stockholm,Poland Warsaw,Cuba Havana,Kenya Nairobi,Thailand Bangkok,Canada Ottawa,Iran Tehran
Hungary Budapest,Finland Helsinki,Denmark Copenhagen,Belgium Brussels,Chile Santiago,Iraq Baghdad
Vietnam Hanoi,Turkey Ankara,Australia Canberra,Nepal Kathmandu,Ghana Accra,Senegal Dakar,Jordan Amman
Lebanon Beirut,Romania Bucharest,Bulgaria Sofia,Serbia Belgrade,Croatia Zagreb,Estonia Tallinn
Latvia Riga,Lithuania Vilnius,Slovakia Bratislava,Slovenia Ljubljana,Albania Tirana,Morocco Rabat
Uganda Kampala,Zambia Lusaka,Zimbabwe Harare,Ecuador Quito,Venezuela Caracas,Uruguay Montevideo
Jamaica Kingston,Pakistan Islamabad,Bangladesh Dhaka,Qatar Doha,Oman Muscat,Armenia Yerevan
Afghanistan Kabul,Angola Luanda`,
  },
  opposites: {
    prompts: {
      find: "Which word is in quotes above?",
      answer: "Give one synonym of this word.",
    },
    sentence: (word: string) => `The last clue in my puzzle is "${word}".`,
    feedback: (right: string) => `The right answer is the opposite, "${right}".`,
    pairs: `hot cold,big small,fast slow,happy sad,rich poor,strong weak,early late,wet dry,full empty
open closed,hard soft,high low,long short,young old,clean dirty,loud quiet,thick thin,wide narrow
deep shallow,heavy light,good bad,true false,up down,left right,day night,win lose,buy sell,push pull
love hate,first last,inside outside,north south,east west,black white,friend enemy,war peace
question answer,summer winter,top bottom,before after,always never,remember forget,laugh cry
give take,alive dead,cheap expensive,smooth rough,tight loose,near far,public private`,
  },
};

const { prompts, sentence, feedback, pairs } = tasks[z.enum(["capitals", "opposites"]).parse(name)];
const { usage, ...result } = await optimizeGraph(graph, {
  prompts,
  inputs: pairs
    .split(/[,\n]/)
    .map((pair) => pair.split(" "))
    .map(([word, right]) => ({ text: sentence(word!), right: right! })),
  score: ({ text }, { right }) => ({
    score: new RegExp(`\\b${right}\\b`, "i").test(text),
    feedback: feedback(right),
  }),
  reflector,
  maxCalls: 300,
  concurrency: 2,
  timeoutMs: 300_000,
  store,
});
console.dir({ ...result, calls: usage.calls, cached: usage.cached }, { depth: 4 });
