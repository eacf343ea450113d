// Seeded kernels of LLVM IR that mix uniform values, lane values and awkward constants, and access runs of memory.
import { noiseOf } from '../../../run/draws.ts';

const INTEGERS = ['0', '1', '-1', '7', '64', '65', '-16', '-17', '1000', '-1000', '15360'];
const FLOATS = ['0.0', '-0.0', '1.0', '-2.0', '0.5', '3.0', '-4.0', '100.0'];
const INTEGER_OPERATIONS = ['add', 'sub', 'mul', 'and', 'or', 'xor'];
const FLOAT_OPERATIONS = ['fadd', 'fsub', 'fmul', 'fadd contract', 'fmul contract'];

/** For each type, its constants and how a value of it is made from an `i32` and back. */
const TYPES: Readonly<Record<string, { constants: readonly string[]; from: string; to: string }>> = {
  i32: { constants: [...INTEGERS, '1065353216', '-2147483648'], from: 'bitcast', to: 'bitcast' },
  i16: { constants: INTEGERS, from: 'trunc', to: 'zext' },
  i64: { constants: [...INTEGERS, '4294967295', '2147483648', '4607182418800017408'], from: 'sext', to: 'trunc' },
  float: { constants: FLOATS, from: 'sitofp', to: 'bitcast' },
  double: { constants: FLOATS, from: 'sitofp', to: 'fptrunc' },
  half: { constants: FLOATS, from: 'sitofp', to: 'fpext' },
  '<2 x i16>': { constants: ['zeroinitializer', 'splat (i16 1)', '<i16 1, i16 0>'], from: 'bitcast', to: 'bitcast' },
};

export const DECLARATIONS = '@shared = addrspace(3) global [4096 x i32] poison, align 16\n';

/** A module of these starts with `DECLARATIONS`. */
export function arithmeticIr(seed: number): string {
  let [draws, count] = [0, 0];
  const below = (limit: number): number => noiseOf(seed, draws++) % limit;
  const pick = <Item>(items: readonly Item[]): Item => items[below(items.length)];
  const lines = ['%lane = call i32 @llvm.amdgcn.workitem.id.x()'];
  const make = (text: string): string => (lines.push(`%r${++count} = ${text}`), `%r${count}`);
  const words = ['%u', '%v', '%lane', make('mul i32 %lane, %u')];
  const word = (): string => pick(below(2) ? words : words.slice(-3));

  function compute(): void {
    const type = pick([...Object.keys(TYPES), 'i32', 'float']);
    const { constants, from, to } = TYPES[type];
    const isFloat = constants === FLOATS;
    const values = [0, 1].map(() => make(`${from} i32 ${word()} to ${type}`));
    const pair = (): string => {
      const both = [values.at(-1), pick(below(3) ? constants : values)];
      return `${type} ${(below(2) ? both : both.reverse()).join(', ')}`;
    };
    for (let left = 1 + below(3); left > 0; left--) {
      if (below(4) === 0 && !type.startsWith('<')) {
        const test = make(`${isFloat ? pick(['fcmp olt', 'fcmp uge']) : pick(['icmp slt', 'icmp ugt'])} ${pair()}`);
        values.push(make(`select i1 ${test}, ${type} ${pick(values)}, ${type} ${pick(constants)}`));
      } else values.push(make(`${pick(isFloat ? FLOAT_OPERATIONS : INTEGER_OPERATIONS)} ${pair()}`));
    }
    const widened = to.startsWith('fp') && make(`${to} ${type} ${values.at(-1)} to float`);
    words.push(make(widened ? `bitcast float ${widened} to i32` : `${to} ${type} ${values.at(-1)} to i32`));
  }

  /** With a short stride, one lane's elements are another's too. */
  function access(): void {
    const [space, base] = pick([
      [1, '%in'],
      [1, '%out'],
      [3, '@shared'],
    ] as const);
    const pointer = `ptr addrspace(${space})`;
    const index = make(`mul nuw nsw i32 %lane, ${pick([1, 2, 3, 4, 4, 8, 8])}`);
    const start = make(`getelementptr inbounds i32, ${pointer} ${base}, i32 ${index}`);
    let [isStore, step] = [below(2) === 0, below(3)];
    for (let left = 2 + below(5); left > 0; left--, step += pick([1, 1, 1, 1, -1, 2])) {
      const address = make(`getelementptr inbounds i32, ${pointer} ${start}, i32 ${Math.abs(step)}`);
      if (isStore) lines.push(`store i32 ${word()}, ${pointer} ${address}`);
      else words.push(make(`load i32, ${pointer} ${address}`));
      if (below(6) === 0) isStore = !isStore;
    }
  }

  for (let left = 8; left > 0; left--) (below(3) ? compute : access)();
  const hash = words.slice(4).reduce((a, b) => make(`add i32 ${make(`mul i32 ${a}, 33`)}, ${b}`), '0');
  lines.push(`store i32 ${hash}, ptr addrspace(1) ${make('getelementptr i32, ptr addrspace(1) %sums, i32 %lane')}`);
  const parameters = 'ptr addrspace(1) %in, ptr addrspace(1) %out, ptr addrspace(1) %sums, i32 %u, i32 %v';
  return `define amdgpu_kernel void @mixed${seed}(${parameters}) "amdgpu-flat-work-group-size"="1,16" {\n  ${lines.join('\n  ')}\n  ret void\n}\n`;
}
