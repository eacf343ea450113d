// Artifacts are the instructions that only move bits between types. Most cancel out in pairs.
import { MERGES } from '../../../lowering/opcode-groups.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import type { OpcodeName } from '../../../mir/names.ts';
import type { Register } from '../../../mir/registers.ts';
import { RuleSet } from '../../../rewrite/rule-set.ts';
import { perOpcode } from '../../../target/opcodes.ts';
import type { LegalizeContext } from '../context.ts';
import type { CombineContext } from './combine.ts';
import { mergeCombines } from './merges.ts';
import { resizeCombines } from './resizes.ts';
import { forwardKnownParts, unmergeCombines } from './unmerges.ts';

/** The artifacts that get another try when what they read has changed. */
const WAKING = new Set<OpcodeName>([
  'G_TRUNC',
  'G_ZEXT',
  'G_SEXT',
  'G_ANYEXT',
  'G_UNMERGE_VALUES',
  'G_EXTRACT',
  'G_BUILD_VECTOR',
]);
const ARTIFACTS = new Set<OpcodeName>([...WAKING, ...MERGES, 'G_INSERT']);

const isMerge = perOpcode((opcode) => MERGES.some((merge) => merge === opcode));
const passesOn = perOpcode((opcode) => /^(COPY|G_ASSERT_)/.test(opcode));

const combines = [...resizeCombines, ...unmergeCombines, ...mergeCombines];
const firstTry = new RuleSet([forwardKnownParts]);
const secondTry = new RuleSet(combines);

export const artifactRules = [forwardKnownParts, ...combines];

export const isArtifact = perOpcode((opcode) => ARTIFACTS.has(opcode));

/** Returns false if the artifact is still there to be legalized. */
export function combineArtifact(root: Instruction, legalizing: LegalizeContext): boolean {
  const { fn, target, tracer, build, verdictOn } = legalizing;
  const context: CombineContext = { fn, target, tracer, build, verdictOn, renewed: [] };
  const result = root.virtual(0);
  if (isMerge(root) && result.users.some(takesApart)) context.renewed.push(result);
  firstTry.tryApply(root, context);
  const isCombined = root.isErased || secondTry.tryApply(root, context) !== undefined;
  if (!isCombined && root.opcode === 'G_TRUNC') context.renewed.push(result);
  wakeReaders(context);
  return isCombined;
}

function takesApart({ opcode }: Instruction): boolean {
  return opcode === 'G_UNMERGE_VALUES' || opcode === 'G_TRUNC';
}

function wakeReaders({ build, renewed }: CombineContext): void {
  let copies: Set<Register> | undefined;
  for (let register = renewed.pop(); register; register = renewed.pop()) {
    for (const user of register.isVirtual ? register.users : []) {
      if (WAKING.has(user.opcode)) for (const observer of build.observers) observer.changed?.(user);
      else if (passesOn(user) && !copies?.has(user.register(0))) {
        (copies ??= new Set()).add(user.register(0));
        renewed.push(user.register(0));
      }
    }
  }
}
