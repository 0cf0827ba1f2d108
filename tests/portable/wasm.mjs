import { readFileSync } from "node:fs";

const { exports } = (await WebAssembly.instantiate(readFileSync(process.argv[2]))).instance;
const start = exports.hashes_as_c_string();
const memory = new Uint8Array(exports.memory.buffer);
process.stdout.write(memory.slice(start, memory.indexOf(0, start)));
