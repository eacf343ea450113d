// Reading and writing one element of a vector. The GPU can index registers by dwords and by pairs of dwords.
import { lowMask } from '../../../../analysis/bit-facts.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import { constantOf, directConstantOf } from '../../../../mir/look.ts';
import type { OpcodeName } from '../../../../mir/names.ts';
import type { Register } from '../../../../mir/registers.ts';
import { typesThat } from '../../../../mir/type-tests.ts';
import { S32, S64, scalar, vector } from '../../../../mir/types.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import type { CseBuilder, Typed } from '../../../../rewrite/cse-builder.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import { Calculator } from '../../actions/calculator.ts';
import { commonPart, commonWhole } from '../../actions/common-types.ts';
import { padResult, padSource } from '../../actions/elements.ts';
import { convertResult, convertSource, sourcePositions } from '../../actions/operands.ts';
import { cutInto, mergeLeading, regroup } from '../../actions/parts.ts';
import { both, either, instructionIs, typeIs, widerThan } from '../../conditions.ts';
import type { Condition } from '../../conditions.ts';
import type { LegalizeRule } from '../../context.ts';
import { atLeast, bitcast, inItsWay, legal, lower, piecesUpTo, unsupported, variant, when } from '../../rows.ts';
import { giveUp, table } from '../../table.ts';
import type { Expansion, Retype } from '../../table.ts';
import { accessThroughStack } from './stack-access.ts';
import type { Access } from './stack-access.ts';
import { hasTupleSize, padToTuple } from './tuples.ts';

function accessOf(root: Instruction): Access {
  const { sources } = root;
  return {
    result: root.register(0),
    vector: sources[0],
    value: sources.length > 2 ? sources[1] : undefined,
    index: sources.at(-1)!,
  };
}

/** The same kind of access, on another vector. */
function emitAccess(
  build: CseBuilder,
  result: Typed,
  vector: Register,
  value: Register | undefined,
  index: Register,
): Register {
  return value
    ? build.value('G_INSERT_VECTOR_ELT', result, vector, value, index)
    : build.value('G_EXTRACT_VECTOR_ELT', result, vector, index);
}

function knownIndex(index: Register): number | undefined {
  const value = constantOf(index);
  return value === undefined ? undefined : Number(BigInt.asUintN(index.bits, value));
}

function accessAt(build: CseBuilder, { result, value }: Access, elements: Register[], position: number): void {
  if (value) build.merge(result, elements.with(position, value));
  else build.value('COPY', result, elements[position]);
}

const accessKnownElement: Expansion = (build, root) => {
  const access = accessOf(root);
  const [position, { element }] = [knownIndex(access.index)!, root.type(1)];
  accessAt(
    build,
    access,
    access.value ? build.unmergeAfresh(element, access.vector) : build.unmerge(element, access.vector),
    position,
  );
};

const accessAsIntegers: Expansion = (build, root) => {
  const { result, vector, value, index } = accessOf(root);
  const integersOf = ({ type }: Register): LowLevelType => type!.withElement(scalar(type!.element.bits));
  const [integers, integer] = [vector, value].map((each) => each && build.cast(integersOf(each), each));
  build.cast(result, emitAccess(build, integersOf(result), integers!, integer, index));
};

const giveUndefined = (build: CseBuilder, root: Instruction): unknown => build.undefined(root.register(0));

const accessAmongElements: Expansion = (build, root) => {
  const access = accessOf(root);
  const position = Number(directConstantOf(access.index));
  accessAt(build, access, build.unmergeAfresh(root.type(1).element, access.vector), position);
};

const accessInMemory: Expansion = (build, root) => {
  const access = accessOf(root);
  const { element, length } = root.type(1);
  const position = directConstantOf(access.index);
  if (position !== undefined && position <= length) {
    throw new NotModelled(`${root.opcode} on ${root.type(1)} with the index ${position}`);
  }
  if (element.bits % 8 !== 0) giveUp(root, `on ${root.type(1)}, whose elements have no address`);
  accessThroughStack(build, access);
};

const accessInPiece: Retype = (build, root, piece) => {
  const { result, vector, value, index } = accessOf(root);
  const [position, whole] = [knownIndex(index)!, root.type(1)];

  const pieces = regroup(build, cutInto(build, commonPart(whole, piece), vector), piece, commonWhole(whole, piece));
  const at = Math.floor(position / piece.length);
  const accessed = emitAccess(
    build,
    value ? piece : result,
    pieces[at],
    value,
    build.constant(index.type!, position % piece.length),
  );
  if (value) mergeLeading(build, result, pieces.with(at, accessed));
};

/** A small element is a bit field of one dword. */
function accessWithinDword(build: CseBuilder, { result, vector, value, index }: Access, dwords: Register): void {
  const [math, indices] = [new Calculator(build, S32), new Calculator(build, index.type!)];
  const { bits } = vector.type!.element;
  const dwordIndex = indices.op('G_LSHR', index, Math.log2(32 / bits));
  const dword = dwords.type!.isVector ? emitAccess(build, S32, dwords, undefined, dwordIndex) : dwords;
  const offset = indices.op('G_SHL', indices.op('G_AND', index, 32 / bits - 1), Math.log2(bits));
  if (!value) return void build.value('G_TRUNC', result, math.op('G_LSHR', dword, offset));
  const field = math.op('G_SHL', math.op('G_ZEXT', value), offset);
  const updated = math.op('G_OR', math.op('G_AND', dword, math.not(math.op('G_SHL', lowMask(bits), offset))), field);
  build.cast(result, dwords.type!.isVector ? emitAccess(build, dwords.type!, dwords, updated, dwordIndex) : updated);
}

/** A large element is a run of smaller ones. */
function readRun(build: CseBuilder, { result, index }: Access, parts: Register): void {
  const indices = new Calculator(build, index.type!);
  const { element } = parts.type!;
  const length = result.bits / element.bits;
  const first = indices.op('G_MUL', index, length);
  const run = Array.from({ length }, (_, at) =>
    emitAccess(build, element, parts, undefined, indices.op('G_ADD', first, at)),
  );
  build.cast(result, build.merge(element.withLength(length), run));
}

const accessAsOtherElements: Retype = (build, root, type) => {
  const access = accessOf(root);
  const ratio = root.type(1).element.bits / type.element.bits;
  if (ratio > 1 ? access.value || !Number.isInteger(ratio) : !Number.isInteger(1 / ratio))
    giveUp(root, `on ${root.type(1)}`);
  (ratio > 1 ? readRun : accessWithinDword)(build, access, build.value('G_BITCAST', type, access.vector));
};

const widenAccess: Retype = (build, root, type) => {
  for (const position of sourcePositions(root).slice(0, -1))
    convertSource(build, root, position, root.type(position).withElement(type), 'G_ANYEXT');
  convertResult(build, root, 0, root.type(0).withElement(type));
};

const padAccess: Retype = (build, root, { length }) => {
  padSource(build, root, 1, length);
  if (root.type(0).isVector) padResult(build, root, 0, length);
};

const hasKnownIndex = instructionIs(
  (root) => knownIndex(accessOf(root).index) !== undefined,
  'the index is a constant',
  'the index is not a constant',
);

const isPastEnd = instructionIs(
  (root) => (knownIndex(accessOf(root).index) ?? 0) >= root.type(1).length,
  'the index is past the end',
  'the index is not known to be past the end',
);

const namesElement = instructionIs(
  (root) => {
    const position = directConstantOf(accessOf(root).index);
    return position !== undefined && position >= 0n && position < root.type(1).length;
  },
  'a G_CONSTANT names one of the elements',
  'no G_CONSTANT names one of the elements',
);

const HAS_NO_VALUE = 'gives an undefined value';

/** `whole` and `element` are the type indices of the vector and of its element. */
function accessTable(name: string, opcode: OpcodeName, whole: number, element: number): LegalizeRule[] {
  const isIndexable = typeIs(
    whole,
    typesThat(
      'a tuple of 32- or 64-bit elements',
      (type) => [32, 64].includes(type.element.bits) && hasTupleSize(type),
    ),
  );
  const dwordsOf = (size: string, test: (bits: number) => boolean): Condition =>
    typeIs(
      whole,
      typesThat(`whole dwords, with elements of ${size}`, (type) => type.bits % 32 === 0 && test(type.element.bits)),
    );
  const regrouped = ({ bits, element }: LowLevelType): LowLevelType =>
    element.bits % 64 === 0 ? S64.withLength(bits / 64) : S32.withLength(bits / 32);
  const toTuples = piecesUpTo(whole, vector(32, S32));
  return table({
    family: `element.${name}`,
    opcodes: [opcode],
    widen: widenAccess,

    pad: padAccess,
    bitcast: accessAsOtherElements,
    rows: [
      lower(
        'as-integers',
        'works on the elements as integers',
        accessAsIntegers,
        typeIs(
          element,
          typesThat('a pointer of over 64 bits', (type) => type.isPointer && type.bits > 64),
        ),
      ),
      when(
        isIndexable,
        lower('past-end', HAS_NO_VALUE, giveUndefined, isPastEnd),
        lower('known-index', 'names the element directly', accessKnownElement, hasKnownIndex),
        legal(),
      ),
      bitcast(
        whole,
        regrouped,
        either(
          dwordsOf('under 32 bits', (bits) => bits < 32),
          dwordsOf('over 64 bits', (bits) => bits > 64),
        ),
      ),
      atLeast(element, S32),
      unsupported(widerThan(element, 64)),

      when(both(...toTuples.conditions), variant('long', lower('past-end', HAS_NO_VALUE, giveUndefined, isPastEnd))),
      inItsWay(
        'known-index',
        toTuples,
        { retype: accessInPiece, note: 'and only the piece with the element is accessed' },
        hasKnownIndex,
      ),
      variant('long', lower('through-stack', 'goes through the stack', accessInMemory, ...toTuples.conditions)),
      padToTuple(whole),
      lower('by-elements', 'takes the vector apart', accessAmongElements, namesElement),
      lower('through-stack', 'goes through the stack', accessInMemory),
    ],
  });
}

export const elementRules = [
  ...accessTable('read', 'G_EXTRACT_VECTOR_ELT', 1, 0),
  ...accessTable('write', 'G_INSERT_VECTOR_ELT', 0, 1),
];
