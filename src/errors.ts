/** A failure whose message is written for the user. The CLI prints it and exits 1. */
export class TradegraphError extends Error {
  override name = "TradegraphError";
}

/** Bad usage or bad input. The message names the file, row or field, and the remedy. Exit 2. */
export class InputError extends TradegraphError {
  override name = "InputError";
}

/** The data has no such symbol. A vendor says the same of a mistyped one and of one that it has dropped. */
export class UnknownSymbolError extends InputError {}

/** A limit on calls or cost was reached. Every answer is stored, so the run can go on. Exit 3. */
export class BudgetError extends TradegraphError {
  override name = "BudgetError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
