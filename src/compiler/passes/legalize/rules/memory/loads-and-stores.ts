import type { Instruction } from '../../../../mir/instruction.ts';
import { typesThat } from '../../../../mir/type-tests.ts';
import { AddressSpace, pointer, S32 } from '../../../../mir/types.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
import { convertSource } from '../../actions/operands.ts';
import { isVector, not, typeIs } from '../../conditions.ts';
import type { Condition } from '../../conditions.ts';
import type { LegalizeRule } from '../../context.ts';
import {
  atLeast,
  bitcast,
  clamp,
  legal,
  lower,
  narrow,
  split,
  toPowerOfTwo,
  unsupported,
  variant,
} from '../../rows.ts';
import { table } from '../../table.ts';
import type { Row, Rows } from '../../table.ts';
import {
  canReadMore,
  dwordsOf,
  fitsOneInstruction,
  hasObstacle,
  isBufferResource,
  isWideAndExtending,
  needsDwords,
  needsPieces,
  onAccess,
  scalarPiece,
  vectorPiece,
} from './access.ts';
import type { Access } from './access.ts';
import {
  loadByElements,
  loadInHalves,
  loadWholeBytes,
  storeByElements,
  storeInHalves,
  storeWholeBytes,
} from './irregular.ts';
import { accessInPieces, bitcastValue, narrowAccess, narrowExtendingLoad, readMore, widenValue } from './pieces.ts';
import { resourceAsDwords, yieldDwords } from './resources.ts';

/** `description` completes "the s24 in memory is …". */
function storedIs(description: string, test: (access: Access) => boolean): Condition {
  const state = (access: Access): string =>
    `the ${access.stored} in memory is ${test(access) ? '' : 'not '}${description}`;
  return { holds: onAccess(test), state: onAccess(state) };
}

const isResource = typeIs(0, typesThat('a buffer resource', isBufferResource));
const isShortPointer = typeIs(1, pointer(AddressSpace.constant32Bit));
const endsMidByte = storedIs('short of a whole number of bytes', ({ stored }) => stored.bits % 8 !== 0);
const isStoredVector = storedIs('a vector', ({ stored }) => stored.isVector);

function extendAddress(build: CseBuilder, root: Instruction): void {
  convertSource(build, root, 1, pointer(AddressSpace.constant), 'G_ADDRSPACE_CAST');
}

const longAddress = lower('long-address', 'gets a 64-bit address', extendAddress, isShortPointer);
const asDwords = bitcast(0, dwordsOf, needsDwords);

const resizings: Rows = [
  variant(
    'to-pieces',
    narrow(0, (_, query) => onAccess(scalarPiece)(query), not(isVector(0)), needsPieces),
  ),
  split(0, (_, query) => onAccess(vectorPiece)(query), isVector(0), needsPieces),
  atLeast(0, S32),
  variant(
    'to-stored-size',
    narrow(0, (_, query) => onAccess(scalarPiece)(query), isWideAndExtending),
  ),
  toPowerOfTwo(0),
];

const loadLowerings: Row[] = [
  lower('whole-bytes', 'reads whole bytes', loadWholeBytes, endsMidByte),
  lower(
    'by-elements',
    'reads one element at a time, or a longer vector where that is safe',
    loadByElements,
    isStoredVector,
    hasObstacle,
  ),
  lower('by-halves', 'becomes two loads, joined by a shift and an or', loadInHalves, hasObstacle),
];

const actions = { widen: widenValue, narrow: narrowAccess, split: accessInPieces, bitcast: bitcastValue };

export const loadAndStoreRules: LegalizeRule[] = [
  ...table({
    family: 'load',
    opcodes: ['G_LOAD'],
    ...actions,
    rows: [
      legal(fitsOneInstruction),
      longAddress,
      lower('resource', 'reads dwords and puts them together', yieldDwords, isResource),
      asDwords,
      lower('read-more', 'reads up to the next power of two', readMore, canReadMore),
      resizings,
      loadLowerings,
    ],
  }),
  ...table({
    family: 'extending-load',
    opcodes: ['G_SEXTLOAD', 'G_ZEXTLOAD'],
    widen: widenValue,
    narrow: narrowExtendingLoad,
    rows: [
      legal(fitsOneInstruction),
      longAddress,
      clamp(0, S32, S32),
      unsupported(isStoredVector),
      loadLowerings[0],
      loadLowerings[2],
    ],
  }),
  ...table({
    family: 'store',
    opcodes: ['G_STORE'],
    ...actions,
    rows: [
      legal(fitsOneInstruction),
      lower(
        'resource',
        'writes its dwords',
        (build, root) => build.setOperand(root, 0, resourceAsDwords(build, root.register(0))),
        isResource,
      ),
      unsupported(isShortPointer),
      asDwords,
      resizings,
      lower('whole-bytes', 'fills the last byte with zeros', storeWholeBytes, endsMidByte, not(isVector(0))),
      lower('by-elements', 'writes one element at a time', storeByElements, isStoredVector, hasObstacle),
      lower('by-halves', 'becomes two stores, the second of the value shifted down', storeInHalves, hasObstacle),
    ],
  }),
];
