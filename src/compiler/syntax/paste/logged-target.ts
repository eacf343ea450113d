// The target that the LLVM IR in a log names. That IR is set aside, and the dumps of machine code name none.
import type { Line } from './lines.ts';

export interface TargetAttributes {
  readonly cpu?: string;
  readonly features?: string;
}

const TRIPLE = /^ *target triple = "([^"]+)"/;
const DEFINITION = /^ *define [^@]*@(?:"([^"]*)"|([\w.$-]+))\(/;
const GROUP = /^ *attributes (#\d+) = /;

export class LoggedTarget {
  triple: string | undefined;
  private readonly byFunction = new Map<string, TargetAttributes>();
  private first: TargetAttributes | undefined;

  constructor(lines: readonly Line[]) {
    // Each dump of the module numbers its groups of attributes afresh.
    const groupOf = new Map<string, string>();
    const waiting = new Map<string, string[]>();
    for (const { text } of lines) {
      this.triple ??= TRIPLE.exec(text)?.[1];
      const [, quoted, name = quoted] = DEFINITION.exec(text) ?? [];
      const group = name === undefined ? GROUP.exec(text)?.[1] : / (#\d+)/.exec(text)?.[1];
      if (name !== undefined) {
        this.record([name], text);
        if (!group) continue;
        groupOf.set(name, group);
        if (!waiting.has(group)) waiting.set(group, []);
        waiting.get(group)!.push(name);
      } else if (group) {
        this.record(waiting.get(group)?.filter((each) => groupOf.get(each) === group) ?? [], text);
        waiting.delete(group);
      }
    }
  }

  /** A function whose IR the log lacks is for the GPU that the log names first. */
  of(functionName: string): TargetAttributes | undefined {
    return this.byFunction.get(functionName) ?? this.first;
  }

  private record(names: readonly string[], text: string): void {
    const cpu = /"target-cpu"="([^"]*)"/.exec(text)?.[1];
    const features = /"target-features"="([^"]*)"/.exec(text)?.[1];
    if (!cpu && !features) return;
    if (cpu) this.first ??= { cpu, features };
    for (const name of names) if (!this.byFunction.has(name)) this.byFunction.set(name, { cpu, features });
  }
}
