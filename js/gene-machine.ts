// The engine that Genes run on. `src/bin/genes/machine.rs` is the other side of these types.

/** Answers a call of an import, or halts the module by giving nothing. */
type Serve = (index: number, ...args: number[]) => number | bigint | undefined;

/** The start of a run with its time limit, or its end. */
export type Watch = { run: string; milliseconds: number } | { run: undefined };

export class Machine {
  /** The runs that the watchdog has ended. */
  late: string[] = [];
  private readonly tell: (watch: Watch) => void;
  private started = 0;
  /** The last module to run, and an instance of it that nothing has touched. */
  private last: { module: WebAssembly.Module; spare?: Instance } | undefined;

  constructor(tell: (watch: Watch) => void) {
    this.tell = tell;
  }

  compile(wasm: Uint8Array<ArrayBuffer>): WebAssembly.Module {
    return new WebAssembly.Module(wasm);
  }

  instantiate(module: WebAssembly.Module): Instance {
    const spare = this.last?.module === module ? this.last.spare : undefined;
    this.last = undefined;
    const instance = spare ?? new Instance(module);
    this.last = { module };
    return instance;
  }

  /** Makes the next call's instance while nobody waits. If memory is short, that call will say so. */
  anticipate(): void {
    try {
      if (this.last) this.last.spare ??= new Instance(this.last.module);
    } catch {
      this.last = undefined;
    }
  }

  begin(run: string, milliseconds: number): boolean {
    if (this.late.includes(run)) return false;
    this.tell({ run, milliseconds });
    this.started = performance.now();
    return true;
  }

  end(): number {
    const milliseconds = performance.now() - this.started;
    this.tell({ run: undefined });
    return milliseconds;
  }
}

const HALT = Symbol("halt");

class Instance {
  private readonly exports: WebAssembly.Exports;
  private serve: Serve | undefined;

  constructor(module: WebAssembly.Module) {
    const imports: Record<string, WebAssembly.ModuleImports> = {};
    for (const [index, { module: from, name }] of WebAssembly.Module.imports(module).entries()) {
      const answer = (a = 0, b = 0, c = 0, d = 0): number | bigint => {
        const result = this.serve?.(index, Number(a), Number(b), Number(c), Number(d));
        if (result === undefined) throw HALT;
        return result;
      };
      imports[from] = { ...imports[from], [name]: answer };
    }
    this.exports = new WebAssembly.Instance(module, imports).exports;
  }

  call(name: string, a: number, b: number, serve: Serve): number {
    this.serve = serve;
    return (this.exports[name] as (a: number, b: number) => number | undefined)(a, b) ?? 0;
  }

  size(): number {
    return this.buffer.byteLength;
  }

  read(at: number, bytes: Uint8Array): void {
    bytes.set(new Uint8Array(this.buffer, at, bytes.length));
  }

  write(at: number, bytes: Uint8Array): void {
    new Uint8Array(this.buffer, at, bytes.length).set(bytes);
  }

  global(name: string): bigint {
    return (this.exports[name] as WebAssembly.Global).value;
  }

  setGlobal(name: string, value: bigint): void {
    (this.exports[name] as WebAssembly.Global).value = value;
  }

  /** Growth detaches the last one. */
  private get buffer(): ArrayBuffer {
    return (this.exports.memory as WebAssembly.Memory).buffer;
  }
}
