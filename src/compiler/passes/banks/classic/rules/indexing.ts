// Reading and writing a vector's element at an index that is known only at run time.
import { splitConstantOffset } from '../../../../analysis/constant-offset.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import { intPredicate } from '../../../../mir/operands.ts';
import type { Bank, Register } from '../../../../mir/registers.ts';
import { S1, S32, vector as vectorOf } from '../../../../mir/types.ts';
import { on } from '../../../../lowering/banked.ts';
import type { Builder } from '../../../../rewrite/builder.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import { onBank, sized } from '../../../../rewrite/guards.ts';
import type { Guard, Rule } from '../../../../rewrite/rule.ts';
import { bankOf } from '../../../../target/register-classes.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { bankAt, bankRule, commonBank, perLaneCause } from '../bank-rule.ts';
import type { Halves, Need } from '../placement.ts';

const EXTRACT = 'G_EXTRACT_VECTOR_ELT';
const INSERT = 'G_INSERT_VECTOR_ELT';

const indexOf = (root: Instruction): Register => root.register(root.opcode === EXTRACT ? 2 : 3);
const chainLength = (root: Instruction): number =>
  root.type(1).length * (1 + Math.ceil(root.type(1).element.bits / 32));

/** The longest chain of compares and selects that beats indexing the register file. */
function chainLimit(target: Subtarget): number {
  if (target.has('movrel')) return 15;
  return target.has('vgpr-index-mode') ? 16 : Infinity;
}

const prefersChain: Guard = {
  holds(root, { target }) {
    const { element, bits } = root.type(1);
    if (element.bits < 32) return bits > 64;
    return bankOf(indexOf(root)) !== 'sgpr' || chainLength(root) <= chainLimit(target);
  },
  whyNot: (root, { target }) =>
    root.type(1).element.bits < 32
      ? 'The vector is small enough to be shifted as one integer.'
      : `Comparing and selecting would take ${chainLength(root)} instructions, more than the ${chainLimit(target)} that pay on ${target.name}.`,
};

function explainChain(root: Instruction): string {
  const index = indexOf(root);
  const cause = bankOf(index) === 'sgpr' ? 'The vector is short' : `The index ${index} may differ from lane to lane`;
  return `${cause}, so the index is compared with each position, and selects do the rest.`;
}

/** Returns a function that emits the test for one position. */
function positionTests(build: Builder, root: Instruction): (position: number) => Register {
  const isScalar = root.sources.every((source) => bankOf(source) === 'sgpr') && root.register(0).bank !== 'vgpr';
  let index = indexOf(root);
  if (!isScalar && bankOf(index) === 'sgpr') index = on(build, 'vgpr').value('COPY', S32, index);
  const [tests, type] = isScalar ? [on(build, 'sgpr'), S32] : [on(build, 'vcc'), S1];
  return (position) => tests.value('G_ICMP', type, intPredicate('eq'), index, on(build, 'sgpr').constant(position));
}

function extractByChain(build: Builder, root: Instruction, halves: Halves): void {
  const results = halves[0] ?? [root.register(0)];
  const here = on(build, bankOf(results[0])!);
  const isAt = positionTests(build, root);
  const type = results[0].type!;
  const parts = here.unmerge(root.register(1), type);
  let chosen = parts.slice(0, results.length);
  for (let position = 1; position < root.type(1).length; position++) {
    const test = isAt(position);
    chosen = chosen.map((old, part) =>
      here.value('G_SELECT', type, test, parts[position * results.length + part], old),
    );
  }
  results.forEach((result, part) => here.value('COPY', result, chosen[part]));
}

function insertByChain(build: Builder, root: Instruction, inserted: readonly Register[]): void {
  const here = on(build, bankAt(root, 0));
  const isAt = positionTests(build, root);
  // LLVM gives a value that has a class the vector's bank, rather than copying it there.
  for (const part of inserted) if (part.isVirtual && part.registerClass) build.setBank(part, here.bank);
  const type = inserted[0].type!;
  const parts = here.unmerge(root.register(1), type);
  const elements: Register[] = [];
  for (let position = 0; position < root.type(1).length; position++) {
    const test = isAt(position);
    for (const part of inserted) {
      const value = bankOf(part) === here.bank ? part : here.value('COPY', type, part);
      elements.push(here.value('G_SELECT', type, test, value, parts[elements.length]));
    }
  }
  if (type === root.type(0).element) here.merge(root.register(0), elements);
  else here.value('G_BITCAST', root.register(0), here.merge(vectorOf(elements.length, type), elements));
}

/** The vector as dwords, and the indices of the element's two halves in it. */
function asDwords(build: Builder, root: Instruction): { dwords: Register; indices: Register[] } {
  const scalar = on(build, 'sgpr');
  // LLVM drops a constant that is added to the index.
  const { base } = splitConstantOffset(indexOf(root));
  if (!base) throw new NotModelled(`${root.opcode} of a 64-bit element at a constant index`);
  const dwords = on(build, bankAt(root, 1)).value(
    'G_BITCAST',
    vectorOf(2 * root.type(1).length, S32),
    root.register(1),
  );
  const one = scalar.constant(1);
  const low = scalar.value('G_SHL', S32, base, one);
  return { dwords, indices: [low, scalar.value('G_ADD', S32, low, one)] };
}

const extractedBank = (root: Instruction): Bank => commonBank(root.sources);
const insertedBank = (root: Instruction): Bank => (perLaneCause(root) ? 'vgpr' : 'sgpr');
const isSplit = (root: Instruction): boolean =>
  root.type(1).element.bits === 64 && (root.opcode === EXTRACT ? extractedBank(root) : insertedBank(root)) === 'vgpr';

const extractNeeds = (root: Instruction): Need[] => [isSplit(root) ? 'halves' : extractedBank(root)];
const insertNeeds = (root: Instruction): Need[] => [insertedBank(root), insertedBank(root)];

function insertedParts(build: Builder, root: Instruction): Register[] {
  const element = root.register(2);
  return isSplit(root) ? on(build, bankAt(root, 2)).unmerge(element, S32) : [element];
}

const isWideInVgprs: Guard = {
  holds: isSplit,
  whyNot: () => 'The element is not a 64-bit value in VGPRs.',
};

export const indexingRules: Rule[] = [
  bankRule({
    id: 'extract-element.chain',
    opcodes: [EXTRACT],
    guards: [prefersChain],
    needs: extractNeeds,
    expand: extractByChain,
    why: explainChain,
  }),
  bankRule({
    id: 'extract-element.halves',
    opcodes: [EXTRACT],
    guards: [onBank(2, 'sgpr'), isWideInVgprs],
    needs: extractNeeds,
    expand(build, root, [results]) {
      const { dwords, indices } = asDwords(build, root);
      results.forEach((result, half) => build.value(EXTRACT, result, dwords, indices[half]));
    },
    why: () => 'VGPRs are indexed one dword at a time, so the 64-bit element is read as two.',
  }),
  bankRule({
    id: 'extract-element.indexed',
    opcodes: [EXTRACT],
    guards: [onBank(2, 'sgpr')],
    needs: extractNeeds,
    why: (root) => `${indexOf(root)} is in an SGPR, so it can index the registers of ${root.register(1)} directly.`,
  }),
  bankRule({
    id: 'insert-element.chain',
    opcodes: [INSERT],
    guards: [prefersChain],
    needs: insertNeeds,
    expand: (build, root) => insertByChain(build, root, insertedParts(build, root)),
    why: explainChain,
  }),
  bankRule({
    id: 'insert-element.halves',
    opcodes: [INSERT],
    guards: [onBank(3, 'sgpr'), sized(2, 64), isWideInVgprs],
    needs: insertNeeds,
    expand(build, root) {
      const parts = insertedParts(build, root);
      const { dwords, indices } = asDwords(build, root);
      const insert = (whole: Register, part: Register, half: number): Register =>
        on(build, 'vgpr').value(INSERT, dwords.type!, whole, part, indices[half]);
      build.value('G_BITCAST', root.register(0), parts.reduce(insert, dwords));
    },
    why: () => 'VGPRs are indexed one dword at a time, so the 64-bit element is written as two.',
  }),
  bankRule({
    id: 'insert-element.indexed',
    opcodes: [INSERT],
    guards: [onBank(3, 'sgpr')],
    needs: insertNeeds,
    why: (root) => `${indexOf(root)} is in an SGPR, so it can index the vector's registers, on ${insertedBank(root)}.`,
  }),
];
