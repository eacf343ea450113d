// Artifacts are the instructions that only move bits between types. Most cancel out in pairs.
import type { Instruction } from '../../../mir/instruction.ts';
import type { Register } from '../../../mir/registers.ts';
import { RuleSet } from '../../../rewrite/rule-set.ts';
import type { LegalizeContext } from '../context.ts';
import type { CombineContext } from './combine.ts';
import { mergeCombines, MERGES } from './merges.ts';
import { resizeCombines } from './resizes.ts';
import { forwardKnownParts, unmergeCombines } from './unmerges.ts';

/** The artifacts that get another try when what they read has changed. */
const WAKING = new Set(['G_TRUNC', 'G_ZEXT', 'G_SEXT', 'G_ANYEXT', 'G_UNMERGE_VALUES', 'G_EXTRACT', 'G_BUILD_VECTOR']);
const ARTIFACTS = new Set([...WAKING, ...MERGES, 'G_INSERT']);

const combines = [...resizeCombines, ...unmergeCombines, ...mergeCombines];
const firstTry = new RuleSet([forwardKnownParts]);
const secondTry = new RuleSet(combines);

export const artifactRules = [forwardKnownParts, ...combines];

export function isArtifact({ opcode }: Instruction): boolean {
  return ARTIFACTS.has(opcode);
}

/** Returns false if the artifact is still there to be legalized. */
export function combineArtifact(root: Instruction, legalizing: LegalizeContext): boolean {
  const context: CombineContext = { renewed: [], ...legalizing };
  const result = root.virtual(0);
  const isTakenApart = ({ opcode }: Instruction): boolean => opcode === 'G_UNMERGE_VALUES' || opcode === 'G_TRUNC';
  if (MERGES.includes(root.opcode) && [...result.users].some(isTakenApart)) context.renewed.push(result);
  firstTry.tryApply(root, context);
  const isCombined = root.isErased || secondTry.tryApply(root, context) !== undefined;
  if (!isCombined && root.opcode === 'G_TRUNC') context.renewed.push(result);
  wakeReaders(context);
  return isCombined;
}

function wakeReaders({ build, renewed }: CombineContext): void {
  const copies = new Set<Register>();
  for (let register = renewed.pop(); register; register = renewed.pop()) {
    for (const user of register.isVirtual ? register.users : []) {
      if (WAKING.has(user.opcode)) for (const observer of build.observers) observer.changed?.(user);
      else if (/^(COPY|G_ASSERT_)/.test(user.opcode) && !copies.has(user.register(0))) {
        copies.add(user.register(0));
        renewed.push(user.register(0));
      }
    }
  }
}
