// Runs kernels inside Pyodide's memory. Python imports this as `plyground_kernels`.
//
// Pyodide's own loader would give every kernel Python's stack, and call it through JavaScript
// frames, which cannot be suspended. Here each call has a stack and an instance to itself.

/** How long compiled code keeps the thread, in milliseconds. Each pause costs about 0.2. */
const TURN = 24;
const MILLISECONDS = 1000;
const STACK_ALIGNMENT = 16;
/** Where in its block a call that ends writes 0, and what stands there before. */
const [END_OFFSET, UNFINISHED] = [16, -1];

/**
 * @typedef {object} Runtime What is used of Pyodide's Emscripten module.
 * @property {WebAssembly.Memory} memory
 * @property {(size: number) => number} _malloc
 * @property {(address: number) => void} _free
 * @property {(name: string) => {sym: any}} resolveGlobalSymbol
 * @property {(module: WebAssembly.Module) => Needs} getDylinkMetadata
 * @typedef {() => number} Poll halts a call that must end, and gives the seconds until it is overdue
 * @typedef {{memorySize: number, memoryAlign: number, tableSize: number}} Needs
 */

// JavaScript Promise Integration. Without it a call still keeps its time, but nothing else runs.
const { Suspending, promising } = /** @type {any} */ (WebAssembly);

let turnEnds = 0;

/** A turn ends early where a search's time does. */
export function startTurn(secondsLeft = Infinity) {
  turnEnds = performance.now() + Math.min(TURN, MILLISECONDS * secondsLeft);
}

const isTurnOver = () => performance.now() >= turnEnds;

/** @type {((nothing?: unknown) => void)[]} */
const waiting = [];
const { port1, port2 } = new MessageChannel();

/** Lets waiting messages in. A timer would idle for 4 ms. */
function nextTurn() {
  // Only now, because a port that listens keeps Node.js from ending.
  port1.onmessage ??= () => waiting.shift()?.();
  port2.postMessage(null);
  return new Promise((resolve) => waiting.push(resolve));
}

/** @param {Runtime} runtime @param {number} size @param {number} alignment */
function allocate(runtime, size, alignment) {
  const block = runtime._malloc(size + alignment) >>> 0;
  if (!block) throw new Error("the device is out of memory");
  return { block, start: Math.ceil(block / alignment) * alignment };
}

/** A module with its own data and stack pointer, for one call at a time. */
class Instance {
  /** @type {Poll | undefined} */
  poll;
  maySuspend = false;
  isOverdue = false;
  stackPointer = new WebAssembly.Global({ value: "i32", mutable: true });

  /** @param {Runtime} runtime @param {WebAssembly.Module} module */
  constructor(runtime, module) {
    const { memorySize, memoryAlign, tableSize } = runtime.getDylinkMetadata(module);
    const { start } = allocate(runtime, memorySize, 2 ** memoryAlign);
    new Uint8Array(runtime.memory.buffer, start, memorySize).fill(0);
    /** @type {Record<string, any>} */
    const env = {
      memory: runtime.memory,
      __memory_base: start,
      __stack_pointer: this.stackPointer,
      // The first place is the null pointer's.
      __table_base: 1,
      __indirect_function_table: new WebAssembly.Table({
        element: "anyfunc",
        initial: 1 + tableSize,
      }),
      plyground_must_wait: () => {
        if (!this.poll || !isTurnOver()) return false;
        const secondsLeft = this.poll();
        this.isOverdue = secondsLeft <= 0;
        startTurn(secondsLeft);
        return this.maySuspend;
      },
      plyground_is_overdue: () => this.isOverdue,
      plyground_wait: Suspending ? new Suspending(nextTurn) : nextTurn,
    };
    for (const { name } of WebAssembly.Module.imports(module)) {
      env[name] ??= runtime.resolveGlobalSymbol(name).sym;
    }
    const exports = /** @type {any} */ (new WebAssembly.Instance(module, { env }).exports);
    exports.__wasm_apply_data_relocs?.();
    /** @type {(address: number) => void} */
    this.run = exports.run;
    /** @type {(address: number) => Promise<void>} */
    this.runByTurns = promising?.(exports.run);
  }
}

/** The module for Python to import. @param {{_module: Runtime}} pyodide */
export function kernelsFor({ _module: runtime }) {
  class Kernel {
    /** @param {Uint8Array<ArrayBuffer>} content */
    constructor(content) {
      this.module = new WebAssembly.Module(content);
      this.idle = [new Instance(runtime, this.module)];
    }

    /** @param {number} address @param {number} stackBytes @param {Poll} [poll] */
    run(address, stackBytes, poll) {
      const { instance, release } = this.#prepare(stackBytes, poll, false);
      try {
        instance.run(address);
      } finally {
        release();
      }
    }

    /**
     * Gives nothing to wait for if the call ended within this turn, which thus goes on.
     * @param {number} address @param {number} stackBytes @param {Poll} poll
     */
    runByTurns(address, stackBytes, poll) {
      const { instance, release } = this.#prepare(stackBytes, poll, true);
      const lastWritten = () => new Int32Array(runtime.memory.buffer, address + END_OFFSET, 1);
      lastWritten()[0] = UNFINISHED;
      const call = instance.runByTurns(address);
      return lastWritten()[0] === UNFINISHED ? call.finally(release) : release();
    }

    /** @param {number} stackBytes @param {Poll | undefined} poll @param {boolean} maySuspend */
    #prepare(stackBytes, poll, maySuspend) {
      const instance = this.idle.pop() ?? new Instance(runtime, this.module);
      const { block, start } = allocate(runtime, stackBytes, STACK_ALIGNMENT);
      instance.stackPointer.value = start + stackBytes - (stackBytes % STACK_ALIGNMENT);
      Object.assign(instance, { poll, maySuspend, isOverdue: false });
      const release = () => {
        runtime._free(block);
        this.idle.push(instance);
      };
      return { instance, release };
    }
  }

  return { Kernel, isTurnOver, nextTurn, startTurn };
}
