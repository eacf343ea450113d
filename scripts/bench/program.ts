// Seeded straight-line generic MIR: arithmetic, comparisons, memory accesses and vectors on both register files.
import fc from 'fast-check';

const SEED = 22;
const ARGUMENTS = ['$sgpr4', '$vgpr4', '$sgpr5', '$vgpr5'];
/** Operands come from this many of the latest values, so that any length of program fits in the registers. */
const REACH = 6;
const STORE_INTERVAL = 4;

/** A register of the first instruction that nothing reads, so that a keystroke can rename it. */
export const SPARE_REGISTER = '%spare';

export class Writer {
  readonly lines = [`${SPARE_REGISTER}:_(s32) = COPY $vgpr4`];
  readonly constants = this.define('p4', 'COPY $sgpr6_sgpr7');
  readonly output = this.define('p1', 'COPY $vgpr6_vgpr7');
  readonly values = ARGUMENTS.map((register) => this.define('s32', `COPY ${register}`));

  constructor(private readonly draws: Iterator<number>) {}

  choose<Item>(items: readonly Item[]): Item {
    return items[this.draws.next().value % items.length];
  }

  define(type: string, operation: string, ...operands: string[]): string {
    const name = `%${this.lines.length}`;
    this.lines.push(`${name}:_(${type}) = ${operation} ${operands.join(', ')}`.trimEnd());
    return name;
  }

  /** One of the opcodes, which are given without `G_`, applied to 32-bit values. */
  apply(opcodes: string, ...operands: string[]): string {
    return this.define('s32', `G_${this.choose(opcodes.split(' '))}`, ...operands);
  }

  /** The first is always the newest value, so that none is left dead. */
  operands(count: number): string[] {
    return Array.from({ length: count }, (_, index) => this.choose(this.values.slice(index ? -REACH : -1)));
  }

  constant(bits: number, ...choices: number[]): string {
    return this.define(`s${bits}`, `G_CONSTANT i${bits} ${this.choose(choices)}`);
  }

  load(type: string, base: string, access: string): string {
    const address = this.define(type, 'G_PTR_ADD', base, this.constant(64, 4, 48, 1020, 4096, 2_000_000));
    return this.define('s32', `G_LOAD ${address} :: (${access})`);
  }

  select(...comparisons: string[]): string {
    return this.apply(
      'SELECT',
      this.define('s1', `${this.choose(comparisons)},`, ...this.operands(2)),
      ...this.operands(2),
    );
  }
}

/** Adds instructions, and returns their last value. */
export type Step = (to: Writer) => string;

export const STEPS: readonly Step[] = [
  (to) => to.apply('ADD SUB MUL', ...to.operands(2)),
  (to) => to.apply('AND OR XOR SMIN UMAX', ...to.operands(2)),
  (to) => to.apply('ADD MUL AND UMIN', ...to.operands(1), to.constant(32, 3, 12, 100)),
  (to) => to.apply('SHL LSHR ASHR', ...to.operands(1), to.constant(32, 1, 5, 16)),
  (to) => to.apply('FADD FMUL FSUB', ...to.operands(2)),
  (to) => to.apply('FMA', ...to.operands(3)),
  (to) => to.apply('FABS FNEG UITOFP FPTOSI CTPOP', ...to.operands(1)),
  (to) => to.select('G_ICMP intpred(ult)', 'G_ICMP intpred(eq)', 'G_ICMP intpred(sge)'),
  (to) => to.select('G_FCMP floatpred(ogt)', 'G_FCMP floatpred(une)'),
  (to) => to.load('p4', to.constants, 'invariant load (s32) from `ptr addrspace(4) poison`, addrspace 4'),
  (to) => to.load('p1', to.output, 'load (s32), addrspace 1'),
  (to) => {
    const widened = to.operands(2).map((value) => to.define('s64', to.choose(['G_SEXT', 'G_ZEXT']), value));
    return to.apply('TRUNC', to.define('s64', to.choose(['G_ADD', 'G_OR', 'G_XOR']), ...widened));
  },
  (to) => {
    const index = to.apply('AND', ...to.operands(1), to.constant(32, 3));
    return to.apply('EXTRACT_VECTOR_ELT', to.define('<4 x s32>', 'G_BUILD_VECTOR', ...to.operands(4)), index);
  },
];

/** One function with this many instructions, or up to four more. */
export function programOf(instructions: number, seed = SEED, steps = STEPS): string {
  const draws = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 4 * instructions });
  const to = new Writer(draws.values());
  const store = (): number => to.lines.push(`G_STORE ${to.values.at(-1)}, ${to.output} :: (store (s32), addrspace 1)`);
  while (to.lines.length + 2 < instructions) {
    if (to.values.push(to.choose(steps)(to)) % STORE_INTERVAL === 0) store();
  }
  store();
  const body = [`liveins: ${ARGUMENTS.join(', ')}, $sgpr6_sgpr7, $vgpr6_vgpr7`, ...to.lines, 'S_ENDPGM 0'];
  return `---\nname: bench\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    ${body.join('\n    ')}\n...\n`;
}
