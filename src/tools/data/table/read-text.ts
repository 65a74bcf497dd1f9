import { isUtf8 } from "node:buffer";
import { closeSync, openSync, read, readFileSync, readSync, statSync } from "node:fs";
import { promisify } from "node:util";
import { PADDING } from "./cell-index.js";

const PART = 2 ** 21;

/** Text that is being read. To decode or copy a long file would cost as much as to read it. */
export interface ArrivingText {
  /** UTF-8 with no byte order mark, and then `PADDING`. It is the same buffer every time. */
  readonly padded: Buffer;
  /** How many of its bytes are there. */
  readonly arrived: number;
}

/** Yields as each part of a file arrives. Another thread reads the next part meanwhile. */
export async function* readText(path: string, encoding: string): AsyncGenerator<ArrivingText> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  if (decoder.encoding !== "utf-8") {
    const padded = Buffer.from(decoder.decode(readFileSync(path)) + PADDING);
    return yield { padded, arrived: padded.length };
  }

  const { size } = statSync(path);
  const bytes = Buffer.alloc(size + PADDING.length);
  bytes.write(PADDING, size);
  const file = openSync(path, "r");
  let reading: Promise<{ bytesRead: number }> | undefined;
  try {
    let length = readSync(file, bytes, 0, Math.min(PART, size), null);
    const start = bytes.toString("utf8", 0, 3) === "\ufeff" ? 3 : 0;
    const padded = bytes.subarray(start);
    while (length < size) {
      reading = promisify(read)(file, bytes, length, Math.min(PART, size - length), null);
      yield { padded, arrived: length - start };
      const { bytesRead } = await reading;
      if (bytesRead === 0) throw new Error("it was cut short while it was being read");
      length += bytesRead;
    }
    if (!isUtf8(bytes)) throw new Error("it is not encoded as UTF-8");
    yield { padded, arrived: padded.length };
  } finally {
    await reading?.catch(() => {});
    closeSync(file);
  }
}
