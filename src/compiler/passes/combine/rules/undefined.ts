// An undefined value may be taken to be whatever suits, and G_FREEZE is needed only for what may be one.
import type { Instruction } from '../../../mir/instruction.ts';
import { isRegisterOperand } from '../../../mir/operands.ts';
import type { Register } from '../../../mir/registers.ts';
import { allOf, ANY, anyOf, behindCopies, either, rest, tree, where } from '../../../rewrite/patterns.ts';
import { identity, patternRule, rule } from '../context.ts';
import { isUndefined, UNDEFINED } from '../facts/constants.ts';
import { isNever, mayMakePoison, PROMISES } from '../facts/poison.ts';
import { isReadOnce } from '../facts/readers.ts';

export const toZero = patternRule({
  id: 'combine.undefined.zero',
  pattern: anyOf(
    either(['G_AND', 'G_MUL'], UNDEFINED, ANY),
    tree(['G_SHL', 'G_UDIV', 'G_UREM'], UNDEFINED, ANY),
    tree('G_ABS', UNDEFINED),
  ),
  emit: (build, { result }) => build.constant(result, 0),
  why: ({ result }) => `An undefined operand may be taken as 0, which makes ${result} 0.`,
});

export const toFloatZero = patternRule({
  id: 'combine.undefined.float-zero',
  pattern: tree(['G_UITOFP', 'G_SITOFP'], UNDEFINED),
  emit: (build, { result }) => build.floatConstant(result, 0),
  why: ({ result }) => `An undefined integer may be taken as 0, which makes ${result} 0.0.`,
});

export const toOnes = patternRule({
  id: 'combine.undefined.ones',
  pattern: either('G_OR', UNDEFINED, ANY),
  emit: (build, { result }) => build.constant(result, -1),
  why: ({ result }) => `An undefined operand may be taken as all ones, which makes ${result} -1.`,
});

export const spreads = patternRule({
  id: 'combine.undefined.operand',
  pattern: anyOf(
    either(['G_ADD', 'G_SUB', 'G_XOR'], UNDEFINED, ANY),
    tree(['G_SHL', 'G_ASHR', 'G_LSHR'], ANY, UNDEFINED),
  ),
  emit: (build, { result }) => build.undefined(result),
  why: ({ result }) => `With an undefined operand ${result} could be anything, so it is undefined too.`,
});

export const converted = patternRule({
  id: 'combine.undefined.converted',
  pattern: tree(['G_TRUNC', 'G_BITCAST', 'G_ANYEXT', 'G_PTRTOINT', 'G_INTTOPTR', 'G_FPTOSI', 'G_FPTOUI'], UNDEFINED),
  emit: (build, { result }) => build.undefined(result),
  why: ({ root, result }) => `${root.register(1)} is undefined and so is ${result}.`,
});

export const gathered = patternRule({
  id: 'combine.undefined.elements',
  pattern: anyOf(
    where(
      tree(['G_BUILD_VECTOR', 'G_SHUFFLE_VECTOR'], rest()),
      ({ sources }) => sources.every(isUndefined),
      () => 'not all of its sources are undefined',
    ),
    where(
      tree('G_SHUFFLE_VECTOR', rest()),
      (root) => root.operand(3, 'shuffleMask').mask.every((pick) => pick < 0),
      () => 'its mask picks an element',
    ),
  ),
  emit: (build, { result }) => build.undefined(result),
  why: ({ result }) => `No element of ${result} is defined, so it is undefined as a whole.`,
});

export const stored = patternRule({
  id: 'combine.undefined.store',
  pattern: tree('G_STORE', UNDEFINED, 'address'),
  emit: (build, { root }) => build.erase(root),
  why: ({ address }) => `An undefined value is stored, so what is at ${address} already will do.`,
});

export const repeated = identity({
  id: 'combine.repeated',
  pattern: anyOf(
    ...(['G_FREEZE', 'G_FABS', 'G_FCANONICALIZE'] as const).map((opcode) =>
      tree(opcode, allOf('same', behindCopies(tree(opcode, ANY)))),
    ),
  ),
  because: ({ root }) => `A second ${root.opcode} changes nothing`,
});

export const needlessFreeze = identity({
  id: 'combine.freeze.needless',
  pattern: tree('G_FREEZE', 'same'),
  guards: [
    { needs: ({ same }) => isNever('poison or undefined', same), otherwise: 'Its source may be poison or undefined.' },
  ],
  because: ({ same }) => `${same} is never poison or undefined`,
});

interface Frozen {
  readonly operation: Instruction;
  readonly doubtful: Register[];
}

function frozenOperation(root: Instruction): Frozen | undefined {
  const source = root.register(1);
  const operation = source.definition;
  if (!operation || !isReadOnce(source) || operation.isPhi || isNever('poison', source)) return undefined;
  if (mayMakePoison(operation) || !operation.operands.every(isRegisterOperand)) return undefined;
  return { operation, doubtful: operation.sources.filter((each) => !isNever('poison or undefined', each)) };
}

export const earlierFreeze = rule<Frozen>({
  id: 'combine.freeze.earlier',
  opcodes: ['G_FREEZE'],
  shape: 'a source that is read only here, and that is poison only through its flags or operands',
  match: frozenOperation,
  guards: [
    { needs: ({ doubtful }) => doubtful.length < 2, otherwise: 'More than one operand would have to be frozen.' },
  ],
  emit(build, { operation, doubtful }, _context, root) {
    build.edit(operation, { flags: operation.flags & ~PROMISES });
    for (const source of doubtful) {
      const index = operation.defCount + operation.sources.indexOf(source);
      build.setOperand(operation, index, build.before(operation).value('G_FREEZE', source.type!, source));
    }
    build.forward(root.register(0), root.register(1));
  },
  why: ({ operation, doubtful: [source] }) =>
    `Without its flags this ${operation.opcode} makes no poison, so ${source ? `only ${source}` : 'nothing'} needs freezing.`,
});
