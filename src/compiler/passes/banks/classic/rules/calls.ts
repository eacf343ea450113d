// A wave has one program counter, so it can call only one address at a time.
import type { Instruction } from '../../../../mir/instruction.ts';
import type { Register } from '../../../../mir/registers.ts';
import type { Builder } from '../../../../rewrite/builder.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import { onBank } from '../../../../rewrite/guards.ts';
import type { Rule } from '../../../../rewrite/rule.ts';
import { bankRule } from '../bank-rule.ts';
import { loopOverLanes } from '../placement.ts';

function touches(call: Instruction, register: Register, isDef: boolean): boolean {
  if (register.isVirtual) return false;
  return call.operands.some(
    (operand) =>
      operand.kind === 'register' &&
      operand.isDef === isDef &&
      !operand.register.isVirtual &&
      operand.register.overlaps(register),
  );
}

/** What lies on one side of the call, nearest first, up to the farthest copy that belongs with it. */
function neighbours(
  call: Instruction,
  side: 'previous' | 'next',
  belongs: (copy: Instruction) => boolean,
): Instruction[] {
  const boundary = side === 'previous' ? 'ADJCALLSTACKUP' : 'ADJCALLSTACKDOWN';
  const found: Instruction[] = [];
  for (let each = call[side]; each?.opcode !== boundary; each = each[side]) {
    if (!each) throw new NotModelled(`a divergent call with no ${boundary}`);
    found.push(each);
  }
  return found.slice(0, found.findLastIndex(belongs) + 1);
}

/** The copies into argument registers and out of result registers go into the loop, and all else stays outside. */
function callOncePerAddress(build: Builder, call: Instruction): void {
  const isArgument = (copy: Instruction): boolean =>
    copy.opcode === 'COPY' &&
    (touches(call, copy.register(0), false) || copy.register(1) === build.fn.info.scratchRSrcReg);
  const isResult = (copy: Instruction): boolean => copy.opcode === 'COPY' && touches(call, copy.register(1), true);
  const before = neighbours(call, 'previous', isArgument).reverse();
  const after = neighbours(call, 'next', isResult);
  const body = [...before.filter(isArgument), call, ...after.filter(isResult)];
  for (const each of before) if (!isArgument(each)) build.before(body[0]).move(each);
  for (const each of after.toReversed()) if (!isResult(each)) build.after(body[body.length - 1]).move(each);
  loopOverLanes(build, body, new Set([call.register(1)]));
}

export const callRules: Rule[] = [
  bankRule({
    id: 'call',
    opcodes: ['G_SI_CALL'],
    guards: [onBank(1, 'sgpr')],
    needs: ['sgpr'],
    why: (root) => `The whole wave calls the one address in ${root.register(1)}.`,
  }),
  bankRule({
    id: 'call.each-lane',
    opcodes: ['G_SI_CALL'],
    needs: ['sgpr'],
    adjust: callOncePerAddress,
    why: (root) => `Lanes may hold different addresses in ${root.register(1)}, so a waterfall loop calls each in turn.`,
  }),
];
