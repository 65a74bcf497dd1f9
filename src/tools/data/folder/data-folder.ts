import { parse } from "node:path";
import { InputError } from "../../../errors.js";
import type { DataOptions } from "../data-options.js";
import { Notices, someOf } from "../notices.js";
import type { Table } from "../table/table.js";
import { isTagged, type Kind } from "./kinds.js";
import { type DataFile, listFiles } from "./list-files.js";
import { readTable } from "./read-table.js";
import { splitByOwner } from "./split-by-owner.js";

/** Hands out a folder's tables by kind and symbol. A symbol's own files are opened only when asked for. */
export class DataFolder {
  readonly notices = new Notices();
  /** Each file that was opened, with the first of its tables. */
  readonly opened: { file: string; kind: Kind; table?: Table }[] = [];
  /** Files that lie under one symbol's name. */
  readonly #filed = new Map<Kind, Map<string, DataFile[]>>();
  /** Tables of the files that had to be opened to learn whose they are. */
  readonly #loose = new Map<Kind, Map<string | undefined, Table[]>>();
  readonly #datasets: DataFile[] = [];
  /** Known once the folder is open, and needed for every file that is read after. */
  #priced?: string[];

  private constructor(private readonly options: DataOptions) {}

  static async open(path: string, options: DataOptions): Promise<DataFolder> {
    const folder = new DataFolder(options);
    const files = await listFiles(path, folder.notices);
    const loose = [];
    for (const file of files) {
      if (file.dataset) {
        folder.#datasets.push(file);
        continue;
      }
      if (file.kind && file.owner && files.length > 1) {
        put(folder.#filed, file.kind, file.owner, file);
        continue;
      }
      try {
        loose.push({ file, ...(await readTable(file, options, folder.notices)) });
      } catch (error) {
        // A plain folder holds other things besides data.
        const mayBeOther = !file.kind && files.length > 1 && file.name.endsWith(".json");
        if (!mayBeOther || !(error instanceof InputError)) throw error;
        folder.notices.add(file.name, "not read: it holds no table.");
      }
    }

    // Prices come first, since their symbols show which column of another file holds symbols.
    loose.sort((a, b) => Number(b.kind === "prices") - Number(a.kind === "prices"));
    for (const { file, kind, table } of loose) {
      // In a plain folder, a file that names no symbol goes by its own name. So do two vendors'
      // prices for one symbol, which are two series.
      const isShared = (other: { file: DataFile; kind: Kind }) =>
        kind === "prices" &&
        other.kind === kind &&
        other.file !== file &&
        other.file.guess === file.guess;
      const byName = !file.kind && file.path !== path && (!file.guess || loose.some(isShared));
      const named = byName ? { ...file, owner: parse(file.path).name } : file;
      for (const part of folder.#split(named, kind, table))
        put(folder.#loose, kind, part.symbol, part);
    }
    folder.#priced = folder.owners("prices");
    return folder;
  }

  /** The symbols, series or sectors that have data of a kind. */
  owners(kind: Kind): string[] {
    const all = [
      ...(this.#filed.get(kind)?.keys() ?? []),
      ...(this.#loose.get(kind)?.keys() ?? []),
    ];
    return [...new Set(all)].filter((owner) => owner !== undefined);
  }

  /** With no owner, the tables that are market-wide. */
  async tables(kind: Kind, owner?: string): Promise<Table[]> {
    const tables = [...(this.#loose.get(kind)?.get(owner) ?? [])];
    for (const file of (owner && this.#filed.get(kind)?.get(owner)) || []) {
      const { table } = await readTable(file, this.options, this.notices);
      const found = this.#split(file, kind, table);
      // A file of macro series is named for its subject, which need not be one of them.
      const own = found.filter(({ symbol }) => symbol === owner || kind === "macro");
      const others = found.filter((each) => !own.includes(each)).map(({ symbol }) => symbol!);
      if (others.length > 0 && own.length === 0 && !isTagged(kind)) {
        throw new InputError(
          `${file.name} holds ${someOf(others)}, not ${owner}. Rename it, or move its rows to ${kind}.csv.`,
        );
      }
      const kept = new Set(others.length > 0 ? own.flatMap(({ rows }) => [...rows]) : []);
      if (others.length > 0 && kept.size < table!.rows.length) {
        this.notices.add(
          file.name,
          `rows of other symbols are left out. They are read from ${kind}.csv.`,
        );
      }
      tables.push(...own);
    }
    return tables;
  }

  /** Each dataset's tables: one for each symbol in each of its files. */
  async datasets(): Promise<Map<string, Table[]>> {
    const datasets = new Map<string, Table[]>();
    for (const file of this.#datasets) {
      const { table } = await readTable(file, this.options, this.notices);
      const owner = this.isPeriod(file.owner) ? undefined : file.owner;
      const parts = this.#split({ ...file, owner }, "datasets", table);
      datasets.set(file.dataset!, (datasets.get(file.dataset!) ?? []).concat(parts));
    }
    return datasets;
  }

  /** A file named for a year, a month or a day is a part of its table, and nobody's own. */
  isPeriod(name = ""): boolean {
    return /^(19|20)\d\d(\D\d\d?){0,2}$/.test(name) && !this.owners("prices").includes(name);
  }

  #split(file: DataFile, kind: Kind, table?: Table): Table[] {
    const parts = table
      ? splitByOwner(table, kind, file, this.#priced ?? this.owners("prices"))
      : [];
    this.opened.push({ file: file.name, kind, table: parts[0] });
    return parts;
  }
}

function put<Owner, Item>(
  index: Map<Kind, Map<Owner, Item[]>>,
  kind: Kind,
  owner: Owner,
  item: Item,
) {
  const owners = index.get(kind) ?? new Map<Owner, Item[]>();
  if (!owners.get(owner)?.push(item)) index.set(kind, owners.set(owner, [item]));
}
