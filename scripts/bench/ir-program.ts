// A seeded kernel of LLVM IR: arithmetic and memory accesses, in straight stretches, divergent branches and loops.
import { noiseOf } from '../../src/compiler/run/draws.ts';

const SEED = 22;
/** Operands come from this many of the latest values. */
const REACH = 6;
const STEPS_IN_A_STRETCH = 6;

const HEAD = [
  '%lane = call i32 @llvm.amdgcn.workitem.id.x()',
  '%group = call i32 @llvm.amdgcn.workgroup.id.x()',
  '%own = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %lane',
];

class Writer {
  readonly lines = [...HEAD];
  values = ['%n', '%group', '%lane'];
  block = 'entry';
  blockCount = 0;
  private draws = 0;

  choose<Item>(items: readonly Item[]): Item {
    return items[noiseOf(SEED, this.draws++) % items.length];
  }

  define(text: string): string {
    const name = `%v${this.lines.length}`;
    this.lines.push(`${name} = ${text}`);
    return name;
  }

  /** Every step reads it, so that none is left dead. */
  get newest(): string {
    return this.values.at(-1)!;
  }

  other(): string {
    return this.choose(this.values.slice(-REACH, -1));
  }

  /** Ends the block with `branch`, and starts another. */
  enter(label: string, branch = `br label %${label}`): void {
    this.lines.push(branch, `${label}:`);
    this.block = label;
    this.blockCount++;
  }

  stretch(): void {
    for (let step = 0; step < STEPS_IN_A_STRETCH; step++) this.values.push(this.choose(STEPS)(this));
    const place = this.define(`getelementptr inbounds i32, ptr addrspace(1) %own, i64 ${this.lines.length}`);
    this.lines.push(`store i32 ${this.newest}, ptr addrspace(1) ${place}, align 4`);
  }
}

const STEPS: readonly ((to: Writer) => string)[] = [
  (to) => to.define(`${to.choose(['add', 'sub', 'mul', 'xor'])} i32 ${to.newest}, ${to.other()}`),
  (to) => to.define(`${to.choose(['add', 'mul', 'shl', 'xor'])} i32 ${to.newest}, ${to.choose([3, 5, 12])}`),
  (to) => {
    const test = to.define(`icmp ${to.choose(['ult', 'sgt'])} i32 ${to.newest}, ${to.other()}`);
    return to.define(`select i1 ${test}, i32 ${to.other()}, i32 ${to.newest}`);
  },
  (to) => {
    const product = to.define(`fmul contract float ${to.define(`sitofp i32 ${to.newest} to float`)}, %scale`);
    return to.define(`fptosi float ${to.define(`fadd contract float ${product}, 0.5`)} to i32`);
  },
  (to) => {
    const index = to.define(`sext i32 ${to.newest} to i64`);
    const place = to.define(`getelementptr inbounds i32, ptr addrspace(1) %in, i64 ${index}`);
    return to.define(`load i32, ptr addrspace(1) ${place}, align 4`);
  },
];

function branch(to: Writer): void {
  const [before, from, arm, join] = [[...to.values], to.block, `then${to.lines.length}`, `join${to.lines.length}`];
  to.enter(arm, `br i1 ${to.define(`icmp ult i32 ${to.newest}, %lane`)}, label %${arm}, label %${join}`);
  to.stretch();
  to.enter(join);
  to.values = [...before.slice(-REACH), to.define(`phi i32 [ ${before.at(-1)}, %${from} ], [ ${to.newest}, %${arm} ]`)];
}

function loop(to: Writer): void {
  const [from, body, exit] = [to.block, `loop${to.lines.length}`, `exit${to.lines.length}`];
  to.enter(body);
  const index = to.define(`phi i32 [ 0, %${from} ], [ %${body}.next, %${body} ]`);
  to.values.push(to.define(`phi i32 [ ${to.newest}, %${from} ], [ %${body}.sum, %${body} ]`));
  to.stretch();
  to.lines.push(`%${body}.sum = add i32 ${to.newest}, ${index}`, `%${body}.next = add i32 ${index}, 1`);
  const again = to.define(`icmp slt i32 %${body}.next, ${to.choose(['%n', '%lane'])}`);
  to.enter(exit, `br i1 ${again}, label %${body}, label %${exit}`);
  to.values.push(`%${body}.sum`);
}

/** With this many instructions, or up to thirty more. */
export function irProgramOf(instructions: number): string {
  const to = new Writer();
  const parts = [(): void => to.stretch(), (): void => branch(to), (): void => to.stretch(), (): void => loop(to)];
  for (let part = 0; to.lines.length - to.blockCount + 2 < instructions; part++) parts[part % parts.length]();
  return [
    'define amdgpu_kernel void @bench(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n, float %scale) {',
    'entry:',
    ...to.lines,
    `store i32 ${to.newest}, ptr addrspace(1) %own, align 4`,
    'ret void',
    '}',
    '',
  ].join('\n');
}
