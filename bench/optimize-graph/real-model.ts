// optimizeGraph on a small real model.
//   PENALTY=1 MODEL=HuggingFaceTB/SmolLM2-1.7B-Instruct scripts/real-model.sh serve
//   tsx bench/optimize-graph/real-model.ts [chat|short] [BASE_URL] [STORE]
// `chat` gives the model the built-in brief. `short` asks it in one line, through a function.
import { type LangGraphRunnableConfig, START, StateGraph, StateSchema } from "@langchain/langgraph";
import { ChatOpenAI } from "@langchain/openai";
import { z } from "zod";
import { optimizeGraph, type Reflection } from "../../dist/prompts/index.js";

const [mode = "chat", baseURL = "http://127.0.0.1:8089/v1", store = ":memory:"] =
  process.argv.slice(2);
const modelWith = (maxTokens: number, temperature: number) =>
  new ChatOpenAI({
    model: "SmolLM2-1.7B-Instruct",
    apiKey: "none",
    configuration: { baseURL },
    maxTokens,
    temperature,
  });
const [model, writer] = [modelWith(16, 0), modelWith(120, 0.7)];

const State = new StateSchema({ text: z.string(), capital: z.string() });
const step =
  (name: string) =>
  async ({ text }: { text: string }, { configurable }: LangGraphRunnableConfig) => ({
    text: (await model.invoke(`${text}\n\n${configurable!.prompts[name]}`)).text,
  });
const graph = new StateGraph(State)
  .addSequence({ country: step("country"), answer: step("answer") })
  .addEdge(START, "country")
  .compile();

const inputs =
  `France Paris,Japan Tokyo,Italy Rome,Spain Madrid,Germany Berlin,Egypt Cairo,Peru Lima
Greece Athens,Russia Moscow,China Beijing,Portugal Lisbon,Austria Vienna,Ireland Dublin,Norway Oslo
Sweden Stockholm,Poland Warsaw,Cuba Havana,Kenya Nairobi,Thailand Bangkok,Canada Ottawa,Iran Tehran
Hungary Budapest,Finland Helsinki,Denmark Copenhagen,Belgium Brussels,Chile Santiago,Iraq Baghdad
Vietnam Hanoi,Turkey Ankara,Australia Canberra,Nepal Kathmandu,Ghana Accra,Senegal Dakar,Jordan Amman
Lebanon Beirut,Romania Bucharest,Bulgaria Sofia,Serbia Belgrade,Croatia Zagreb,Estonia Tallinn
Latvia Riga,Lithuania Vilnius,Slovakia Bratislava,Slovenia Ljubljana,Albania Tirana,Morocco Rabat
Uganda Kampala,Zambia Lusaka,Zimbabwe Harare,Ecuador Quito,Venezuela Caracas,Uruguay Montevideo
Jamaica Kingston,Pakistan Islamabad,Bangladesh Dhaka,Qatar Doha,Oman Muscat,Armenia Yerevan
Afghanistan Kabul,Angola Luanda`
    .split(/[,\n]/)
    .map((pair) => pair.split(" "))
    .map(([country, capital]) => ({ text: `I fly to ${country} on Monday.`, capital: capital! }));

async function short({ prompt, cases }: Reflection) {
  const ask = `The question "${prompt}" was the wrong one. ${cases[0]!.feedback} Write the right question, about "this country".`;
  return (await writer.invoke(ask)).text;
}

const { usage, ...result } = await optimizeGraph(graph, {
  // The second prompt is the planted fault.
  prompts: {
    country: "Which country is named above?",
    answer: "What is the currency of this country?",
  },
  inputs,
  score: ({ text }, { capital }) => ({
    score: text.includes(capital),
    feedback: "The answer must name the capital city.",
  }),
  reflector: mode === "chat" ? writer : short,
  maxCalls: 300,
  concurrency: 2,
  timeoutMs: 300_000,
  store,
});
console.dir({ ...result, calls: usage.calls, cached: usage.cached }, { depth: 4 });
