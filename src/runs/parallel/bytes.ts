import { Deserializer, deserialize, Serializer, serialize } from "node:v8";
import { deflateRawSync, inflateRawSync } from "node:zlib";

/** For data that is mostly objects and text, and is seldom read. */
export function compress(value: unknown): Uint8Array {
  // zlib's result may be a small part of a large buffer.
  return new Uint8Array(deflateRawSync(serialize(value), { level: 1 }));
}

export const decompress = <Value>(bytes: Uint8Array): Value => deserialize(inflateRawSync(bytes));

const KINDS = [Float64Array, Int32Array, Uint8Array] as const;
const aligned = (length: number) => Math.ceil(length / 8) * 8;

/** Node documents these, and its type declarations lack them. */
interface Hooks {
  _setTreatArrayBufferViewsAsHostObjects(flag: boolean): void;
  _writeHostObject(array: Uint8Array): void;
  _readHostObject(): unknown;
}

/** A value as one block of memory, in which its typed arrays lie whole and aligned. */
export function pack(
  value: unknown,
  Memory: new (length: number) => ArrayBufferLike = ArrayBuffer,
): Uint8Array {
  const arrays: { array: ArrayBufferView; offset: number }[] = [];
  let end = 8;
  const writer = new Serializer() as Serializer & Hooks;
  writer._setTreatArrayBufferViewsAsHostObjects(true);
  writer._writeHostObject = (array) => {
    const kind = KINDS.findIndex((Kind) => array instanceof Kind);
    if (kind < 0) throw new Error(`A ${array.constructor.name} cannot be sent.`);
    for (const figure of [kind, end, array.length]) writer.writeDouble(figure);
    arrays.push({ array, offset: end });
    end += aligned(array.byteLength);
  };
  writer.writeHeader();
  writer.writeValue(value);
  const rest = writer.releaseBuffer();

  const bytes = new Uint8Array(new Memory(end + rest.length));
  new Float64Array(bytes.buffer, 0, 1)[0] = end;
  for (const { array, offset } of arrays) {
    bytes.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), offset);
  }
  bytes.set(rest, end);
  return bytes;
}

/** The value's typed arrays are views of `bytes`, so threads that share the block copy none. */
export function unpack<Value>(bytes: Uint8Array): Value {
  if (bytes.byteOffset % 8 !== 0) return unpack(new Uint8Array(bytes));
  const { buffer, byteOffset } = bytes as Uint8Array<ArrayBuffer>;
  const [end] = new Float64Array(buffer, byteOffset, 1);
  const reader = new Deserializer(bytes.subarray(end)) as Deserializer & Hooks;
  reader._readHostObject = () =>
    new KINDS[reader.readDouble()]!(buffer, byteOffset + reader.readDouble(), reader.readDouble());
  reader.readHeader();
  return reader.readValue();
}
