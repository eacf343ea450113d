// Removing the round trips that instructions, each legalized alone, leave between them.
import type { Instruction } from '../../../mir/instruction.ts';
import { producer, producerThroughCopies, throughCopies } from '../../../mir/look.ts';
import type { Register } from '../../../mir/registers.ts';
import { S1, S32, S64 } from '../../../mir/types.ts';
import { on } from '../../../rewrite/banked.ts';
import type { Builder } from '../../../rewrite/builder.ts';
import { NotModelled } from '../../../rewrite/failures.ts';
import { ruleMaker } from '../../../rewrite/rule.ts';
import type { Rule, RuleContext } from '../../../rewrite/rule.ts';
import { isTriviallyDead } from '../../../target/instruction-traits.ts';
import { bankOf } from '../../../target/register-classes.ts';
import { READ_ANY_LANE } from '../operands.ts';

const rule = ruleMaker<RuleContext>();

const MERGES = ['G_MERGE_VALUES', 'G_BUILD_VECTOR', 'G_CONCAT_VECTORS'];

function eraseWithInputs(build: Builder, root: Instruction): void {
  const pending = [root];
  for (let instruction = pending.pop(); instruction; instruction = pending.pop()) {
    if (instruction.isErased || (instruction !== root && !isTriviallyDead(instruction))) continue;
    pending.push(...instruction.sources.flatMap(({ definition }) => definition ?? []));
    build.erase(instruction);
  }
}

function mergeOf(register: Register): Instruction | undefined {
  return MERGES.map((opcode) => producerThroughCopies(register, opcode)).find(Boolean);
}

function inputOf(register: Register | undefined, opcode: string): Register | undefined {
  return register && producer(register, opcode)?.register(1);
}

const laneRead = (register: Register | undefined): Register | undefined => inputOf(register, READ_ANY_LANE);

/** The VGPR value from which `scalar` was read, whole or dword by dword. */
function vectorOrigin(scalar: Register): Register | undefined {
  const direct =
    laneRead(scalar) ??
    laneRead(inputOf(inputOf(scalar, 'G_ANYEXT'), 'G_TRUNC')) ??
    inputOf(laneRead(inputOf(scalar, 'G_TRUNC')), 'G_ANYEXT');
  if (direct) return direct;

  const parts = mergeOf(scalar)?.sources.map(laneRead);
  if (parts) {
    const split = parts[0] && producerThroughCopies(parts[0], 'G_UNMERGE_VALUES');
    const isWhole = split?.defCount === parts.length && split.results.every((part, index) => part === parts[index]);
    return isWhole ? split.sources[0] : undefined;
  }
  const split = producerThroughCopies(scalar, 'G_UNMERGE_VALUES');
  const sources = split && mergeOf(split.sources[0])?.sources;
  if (!sources || sources.length !== split.defCount) return undefined;
  const part = sources[split.results.indexOf(throughCopies(scalar))];
  return part.type === scalar.type ? laneRead(part) : undefined;
}

function matchRoundTrip(copy: Instruction): { origin: Register; isCast: boolean } | undefined {
  const [result, source] = [copy.register(0), copy.register(1)];
  if ((result.isVirtual ? result.bank : result.file) !== 'vgpr' || !source.bank) return undefined;
  const cast = producer(source, 'G_BITCAST');
  const origin = vectorOrigin(cast?.register(1) ?? source);
  return origin && { origin, isCast: cast !== undefined };
}

function resizeDirectly(build: Builder, root: Instruction, wide: Register): void {
  const scalar = on(build, 'sgpr');
  const result = root.virtual(0);
  if (result.type === wide.type) build.replaceUses(result, wide);
  else if (result.type === S32 && wide.type === S64) build.replaceUses(result, scalar.unmerge(wide, S32)[0]);
  else if (result.type === S64 && wide.type === S32) scalar.merge(result, [wide, scalar.value('G_IMPLICIT_DEF', S32)]);
  else if (result.bits + wide.bits === 48) scalar.resize('G_ANYEXT', result, wide);
  else throw new NotModelled(`an extension to ${result.type} of a boolean cut from ${wide.type}`);
}

export const cleanUpRules: Rule[] = [
  rule({
    id: 'bank-legalize.clean.round-trip',
    opcodes: ['COPY'],
    shape: 'a copy to VGPRs of a value that was read from VGPRs',
    match: matchRoundTrip,
    emit(build, { origin, isCast }, _context, copy) {
      const result = copy.register(0);
      const value = isCast ? on(build, 'vgpr').value('G_BITCAST', copy.type(1), origin) : origin;
      if (result.isVirtual) build.replaceUses(result, value);
      else build.value('COPY', result, value);
      eraseWithInputs(build, copy);
    },
    why: ({ origin }, _context, copy) =>
      `${copy.register(1)} was read out of ${origin}, which is in VGPRs already, so that is used instead.`,
  }),
  rule({
    id: 'bank-legalize.clean.lane-mask',
    opcodes: ['COPY'],
    shape: 'a copy of a scalar boolean to a lane mask',
    match: (copy) => (bankOf(copy.register(0)) === 'vcc' && copy.register(1).bank === 'sgpr' ? copy : undefined),
    emit(build, copy) {
      const scalar = on(build, 'sgpr');
      const word = inputOf(copy.register(1), 'G_TRUNC');
      if (!word) throw new NotModelled('a copy to a lane mask of a scalar boolean that is no truncation');
      build.value('G_AMDGPU_COPY_VCC_SCC', copy.register(0), scalar.value('G_AND', S32, word, scalar.constant(1)));
      eraseWithInputs(build, copy);
    },
    why: (copy) => `${copy.register(1)} is one boolean for the wave, so its low bit is spread over a lane mask.`,
  }),
  rule({
    id: 'bank-legalize.clean.boolean',
    opcodes: ['G_ANYEXT'],
    shape: 'an extension of a boolean that was truncated',
    match: (root) => (root.type(1) === S1 ? inputOf(root.register(1), 'G_TRUNC') : undefined),
    emit(build, wide, _context, root) {
      resizeDirectly(build, root, wide);
      eraseWithInputs(build, root);
    },
    why: (wide, _context, root) =>
      `${root.register(1)} is only the low bit of ${wide}, so that is used as it is, and no s1 is left in an SGPR.`,
  }),
];
