// A second opinion on whether two programs differ, which shares no code with the interpreter or its inputs.
// It reads straight-line generic MIR as text and runs one lane in plain JavaScript, so it can try very many inputs.

/** A value of 32 bits or less is a number, a wider one a bigint, and a vector a list. Poison is undefined. */
type Value = number | bigint | number[] | undefined;

const scratch = new DataView(new ArrayBuffer(4));
const toFloat = (word: number): number => (scratch.setInt32(0, word), scratch.getFloat32(0));
const toWord = (value: number): number => (scratch.setFloat32(0, value), scratch.getInt32(0));

const QUIET_NAN = 0x7fc00000;
/** How the NaN that arithmetic gives is spelt. A difference must show with each spelling to count. */
const NAN_SPELLINGS = [QUIET_NAN, -1];
let nan = QUIET_NAN;

const float =
  (compute: (...values: number[]) => number) =>
  (a: number, b: number, c: number): number => {
    const result = compute(toFloat(a), toFloat(b), toFloat(c));
    return Number.isNaN(result) ? nan : toWord(result);
  };
const shift = (compute: (a: number, b: number) => number) => (a: number, b: number) =>
  b >>> 0 < 32 ? compute(a, b) | 0 : undefined;
const truncated = (least: number, limit: number) => (a: number) => {
  const value = Math.trunc(toFloat(a));
  return value >= least && value < limit ? value | 0 : undefined;
};

const WORDS: Record<string, ((a: number, b: number, c: number) => number | undefined) | undefined> = {
  G_ADD: (a, b) => (a + b) | 0,
  G_SUB: (a, b) => (a - b) | 0,
  G_MUL: Math.imul,
  G_AND: (a, b) => a & b,
  G_OR: (a, b) => a | b,
  G_XOR: (a, b) => a ^ b,
  G_SMIN: (a, b) => Math.min(a, b),
  G_SMAX: (a, b) => Math.max(a, b),
  G_UMIN: (a, b) => (a >>> 0 < b >>> 0 ? a : b),
  G_UMAX: (a, b) => (a >>> 0 > b >>> 0 ? a : b),
  G_SHL: shift((a, b) => a << b),
  G_LSHR: shift((a, b) => a >>> b),
  G_ASHR: shift((a, b) => a >> b),
  G_CTPOP: (a) => (a >>> 0).toString(2).replaceAll('0', '').length,
  G_FADD: float((a, b) => a + b),
  G_FSUB: float((a, b) => a - b),
  G_FMUL: float((a, b) => a * b),
  G_FMA: float((a, b, c) => a * b + c),
  G_FNEG: (a) => a ^ (1 << 31),
  G_FABS: (a) => a & ~(1 << 31),
  G_SITOFP: (a) => toWord(a),
  G_UITOFP: (a) => toWord(a >>> 0),
  G_FPTOSI: truncated(-(2 ** 31), 2 ** 31),
  G_FPTOUI: truncated(0, 2 ** 32),
};

const unsigned = (value: bigint): bigint => BigInt.asUintN(64, value);

const LONGS: Record<string, ((a: bigint, b: bigint) => bigint) | undefined> = {
  G_ADD: (a, b) => a + b,
  G_PTR_ADD: (a, b) => a + b,
  G_SUB: (a, b) => a - b,
  G_MUL: (a, b) => a * b,
  G_AND: (a, b) => a & b,
  G_OR: (a, b) => a | b,
  G_XOR: (a, b) => a ^ b,
  G_SMIN: (a, b) => (a < b ? a : b),
  G_SMAX: (a, b) => (a > b ? a : b),
  G_UMIN: (a, b) => (unsigned(a) < unsigned(b) ? a : b),
  G_UMAX: (a, b) => (unsigned(a) > unsigned(b) ? a : b),
};

function comparison(predicate: string): (a: number, b: number) => number {
  const [, family, name] = /(int|float)pred\((\w+)\)/.exec(predicate)!;
  const read = family === 'float' ? toFloat : name[0] === 'u' ? (a: number) => a >>> 0 : (a: number) => a;
  const holdsFor = { eq: '=', ne: '<>', lt: '<', le: '<=', gt: '>', ge: '>=', rd: '<=>', no: '' }[name.slice(-2)]!;
  return (first, second) => {
    const [a, b] = [read(first), read(second)];
    if (Number.isNaN(a) || Number.isNaN(b)) return Number(name[0] === 'u');
    return Number(holdsFor.includes(a < b ? '<' : a > b ? '>' : '='));
  };
}

interface Lane {
  readonly values: Value[];
  /** By the name of a register or by address, what comes in. Both programs get the same. */
  input(key: string | bigint): number;
  /** By the name of a register or by address. */
  readonly results: Map<string | bigint, Value>;
}

type Program = ((lane: Lane) => void)[];

function operationOf(
  opcode: string,
  type: string,
  words: string[],
): ((lane: Lane, args: never[]) => Value) | undefined {
  const [source] = words;
  const isWide = /^(s64|p[14])$/.test(type);
  if (opcode === 'G_CONSTANT') {
    const constant = BigInt(source.split(' ')[1]);
    return () => (isWide ? constant : Number(constant) | 0);
  }
  if (opcode === 'G_FCONSTANT') return () => toWord(Number(source.split(' ')[1]));
  if (opcode === 'COPY' && source[0] === '%') return (_, [value]) => value;
  if (opcode === 'COPY' && isWide)
    return () => BigInt(Number(/\d+/.exec(source)![0]) + (source[1] === 's' ? 1 : 200)) << 40n;
  if (opcode === 'COPY' && type === 's32') return (lane) => lane.input(source);
  if (opcode === 'G_LOAD' && type === 's32')
    return (lane, [address]) => (lane.results.has(address) ? lane.results.get(address) : lane.input(address));
  if (opcode === 'G_SEXT' && isWide) return (_, [a]) => BigInt(a);
  if (opcode === 'G_ZEXT') return (_, [a]) => (isWide ? BigInt(a >>> 0) : a);
  if (opcode === 'G_TRUNC' && type === 's32') return (_, [a]) => Number(BigInt.asIntN(32, a));
  if (opcode === 'G_BUILD_VECTOR') return (_, args) => args;
  if (opcode === 'G_EXTRACT_VECTOR_ELT') return (_, [vector, index]) => vector[index];
  if (opcode === 'G_SELECT') return (_, [condition, a, b]) => (condition === undefined ? undefined : condition ? a : b);
  const [word, long] = [opcode.endsWith('CMP') ? comparison(source) : WORDS[opcode], LONGS[opcode]];
  if (isWide) return long && ((_, [a, b]) => BigInt.asIntN(64, long(a, b)));
  return /^s(1|32)$/.test(type) ? word && ((_, [a, b, c]) => word(a, b, c)) : undefined;
}

/** Undefined if it has anything that the referee does not know. */
function read(text: string): Program | undefined {
  const slots = new Map<string, number>();
  const program: Program = [];
  if (!text.includes('bb.0:')) return undefined;
  for (const line of text.split('bb.0:')[1].split('\n')) {
    if (/^\s*(liveins:|S_ENDPGM 0$|SI_RETURN |\.\.\.|$)/.test(line)) continue;
    const [, result, type = 's32', opcode, list] =
      /^\s*(?:([%$]\w+)(?::\w+\((.*?)\))? = )?(\w+) (.*?)(?: ::.*)?$/.exec(line) ?? [];
    if (!opcode) return undefined;
    const words = list.split(', ');
    const sources = words.filter((word) => word[0] === '%').map((word) => slots.get(word)!);
    if (opcode === 'G_STORE' || (opcode === 'COPY' && result[0] === '$' && sources.length > 0)) {
      program.push(({ values, results }) => results.set(result ?? values[sources[1]], values[sources[0]]));
      continue;
    }
    const operation = result?.[0] === '%' && operationOf(opcode, type, words);
    if (!operation) return undefined;
    const [slot, takesPoison] = [slots.size, opcode === 'G_SELECT' || opcode === 'G_BUILD_VECTOR'];
    slots.set(result, slot);
    program.push((lane) => {
      const args = sources.map((source) => lane.values[source]);
      lane.values[slot] = !takesPoison && args.includes(undefined) ? undefined : operation(lane, args as never[]);
    });
  }
  return program;
}

const LANDMARKS = [0, 1, -1, 2 ** 31, 0x7f800000, 0xff800000, QUIET_NAN, 0x3f800000, 0xbf800000, 0x4f000000];

/** The first input on which the mutant loses a result, or false. Undefined if the programs cannot be read. */
export function refereeDifference(original: string, mutant: string, inputCount: number): string | false | undefined {
  const [ours, theirs] = [read(original), read(mutant)];
  if (!ours || !theirs) return undefined;
  let state = 0x2545f491;
  const next = (): number => ((state ^= state << 13), (state ^= state >>> 17), (state ^= state << 5));
  const below = (limit: number): number => (next() >>> 1) % limit;
  const constants = [...(original + mutant).matchAll(/CONSTANT (\w+) (\S+)/g)].map(([, type, number]) =>
    type === 'float' ? toWord(Number(number)) : Number(number),
  );
  const near = (words: number[]): number => (words[below(words.length)] ?? 0) + (below(2) ? 0 : below(5) - 2);

  const inputs = new Map<string | bigint, number>();
  const draws = [
    next,
    () => next() >> below(32),
    () => below(40) - 4,
    () => toWord((below(4001) - 2000) / 2 ** below(10)),
    () => near(LANDMARKS),
    () => near(constants),
    () => near([...inputs.values()]),
  ];
  const input = (key: string | bigint): number => {
    if (!inputs.has(key)) inputs.set(key, draws[below(draws.length)]() | 0);
    return inputs.get(key)!;
  };
  const resultsOf = (program: Program, spelling: number): Lane['results'] => {
    const lane = { values: [], input, results: new Map() };
    nan = spelling;
    for (const step of program) step(lane);
    return lane.results;
  };
  for (let count = 0; count < inputCount; count++) {
    inputs.clear();
    const actual = resultsOf(theirs, QUIET_NAN);
    const differs = (spelling: number): boolean =>
      [...resultsOf(ours, spelling)].some(([place, value]) => value !== undefined && value !== actual.get(place));
    if (NAN_SPELLINGS.every(differs))
      return [...inputs].map(([key, word]) => `${key}=0x${(word >>> 0).toString(16)}`).join(' ');
  }
  return false;
}
