/** Each paper book's entries in order. `entry` is JSON. The database itself refuses any rewriting. */
export const ledger = `
  CREATE TABLE ledger (
    book TEXT NOT NULL, position INTEGER NOT NULL, entry TEXT NOT NULL, PRIMARY KEY (book, position)
  ) WITHOUT ROWID;
  CREATE TRIGGER ledger_keeps_entries BEFORE UPDATE ON ledger
    BEGIN SELECT RAISE(ABORT, 'The ledger is append-only.'); END;
  CREATE TRIGGER ledger_keeps_rows BEFORE DELETE ON ledger
    BEGIN SELECT RAISE(ABORT, 'The ledger is append-only.'); END;
`;

/**
 * What the other agents answered at a ledger entry's decision, as JSON. Most steps need not read it,
 * and in `ledger`, which has no rowid, any row over a kilobyte takes a whole page of four.
 */
export const ledgerAnswers = `
  CREATE TABLE ledger_answers (
    book TEXT NOT NULL, position INTEGER NOT NULL, answers TEXT NOT NULL, PRIMARY KEY (book, position)
  );
  CREATE TRIGGER ledger_keeps_answers BEFORE UPDATE ON ledger_answers
    BEGIN SELECT RAISE(ABORT, 'The ledger is append-only.'); END;
  CREATE TRIGGER ledger_keeps_answer_rows BEFORE DELETE ON ledger_answers
    BEGIN SELECT RAISE(ABORT, 'The ledger is append-only.'); END;
`;
