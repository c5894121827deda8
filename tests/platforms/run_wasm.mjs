// Runs tools/programs/examples/same_bits on this process's standard streams, which must be files or terminals.
import { readFileSync, writeFileSync } from "node:fs";

const input = readFileSync(0);
const bytes = (start, length) => new Uint8Array(instance.exports.memory.buffer, start >>> 0, length);
const host = {
    input_length: () => input.length,
    copy_input: (start, length) => bytes(start, length).set(input),
    write: (stream, start, length) => writeFileSync(stream, bytes(start, length)),
};
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host });
process.exitCode = instance.exports.main(0, 0);
