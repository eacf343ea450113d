// MIRscope's own register allocator. docs/allocation.md describes the method.
import { Liveness } from '../../analysis/liveness.ts';
import { fileOf, REGISTER_FILES } from '../../analysis/pressure.ts';
import type { Register, VirtualRegister } from '../../mir/registers.ts';
import { Builder } from '../../rewrite/builder.ts';
import type { Pass, PassInput } from '../../rewrite/pass.ts';
import { RuleSet } from '../../rewrite/rule-set.ts';
import type { RuleContext } from '../../rewrite/rule.ts';
import { Assignment, ASSIGNMENT_RULES } from './assignment.ts';
import { Groups } from './groups.ts';
import type { Group } from './groups.ts';
import { isolate, ISOLATION_RULES } from './isolation.ts';
import { findLifetimes } from './lifetimes.ts';
import { declineUnsupported } from './limits.ts';
import { placeGroups } from './placement.ts';
import type { Place, Placement } from './placement.ts';
import { outOfRegisters } from './reasons.ts';
import { fileSize, reservedRegisters } from './register-files.ts';
import { controlFlowRules } from './rules/control-flow.ts';
import { pseudoRules } from './rules/pseudos.ts';
import { tupleRules } from './rules/tuples.ts';

const pseudos = new RuleSet([...controlFlowRules, ...pseudoRules]);
const tuples = new RuleSet(tupleRules);

function applyEverywhere(rules: RuleSet<RuleContext>, context: RuleContext): void {
  for (const instruction of context.fn.instructions) rules.tryApply(instruction, context);
}

/** The first step, which keeps SSA form. From here on, the pass only adds and removes copies and picks registers. */
export function lowerPseudos(input: PassInput): void {
  declineUnsupported(input.fn);
  applyEverywhere(pseudos, { ...input, build: new Builder(input) });
}

function choosePlaces(input: PassInput, liveness: Liveness, bonds: readonly VirtualRegister[][]): Map<Group, Place> {
  const { fn, target } = input;
  const lifetimes = findLifetimes(fn, liveness);
  const copies = fn.instructions.filter(({ opcode }) => opcode === 'COPY');
  const reserved = reservedRegisters(fn, target);
  const inUse = fn.registers.filter(({ definition, useCount }) => definition || useCount > 0);

  return new Map(
    REGISTER_FILES.flatMap((file) => {
      const isInFile = (register: Register): boolean => fileOf(register) === file;
      const ownCopies = copies.filter((copy) => isInFile(copy.register(0)));
      const attempt = (coalesces: boolean): Placement | undefined => {
        const groups = new Groups(inUse.filter(isInFile), lifetimes);
        for (const bond of bonds) if (isInFile(bond[0])) groups.bind(bond);
        for (const copy of coalesces ? ownCopies : []) groups.coalesce(copy);
        for (const copy of ownCopies) groups.noteWish(copy);
        return placeGroups(groups.all, { file, size: fileSize(file, target), reserved, lifetimes });
      };
      // Separate values fit into gaps that a group cannot, at the price of moves.
      const placement = attempt(true) ?? attempt(false);
      if (!placement) throw outOfRegisters(input, file, liveness);
      return [...placement.places];
    }),
  );
}

export const allocate: Pass = {
  name: 'allocate',
  rules: [...pseudos.rules, ...tuples.rules, ...ISOLATION_RULES, ...ASSIGNMENT_RULES],
  run(input): void {
    const { fn, target } = input;
    lowerPseudos(input);
    const context = { ...input, build: new Builder(input) };
    applyEverywhere(tuples, context);
    const bonds = isolate(context);
    const liveness = new Liveness(fn, target);
    new Assignment(context, liveness, choosePlaces(input, liveness, bonds)).apply();
    Object.assign(fn.properties, { isSSA: false, noPhis: true, noVRegs: true });
  },
};
