// What is left once every value has its register: saving the caller's registers, and laying out the stack.
import { isCall } from '../../analysis/calls.ts';
import { isEntry } from '../../analysis/entry.ts';
import { alignmentOfFrame, layOutFrame } from '../../analysis/frame-layout.ts';
import { singleRegistersOf } from '../../analysis/accesses.ts';
import { stackSpelling } from '../../mir/frame.ts';
import { isRegisterOperand, withRegister } from '../../mir/operands.ts';
import type { RuleSummary } from '../../rewrite/pass.ts';
import type { RuleContext } from '../../rewrite/rule.ts';
import { shortName, tuple } from '../../target/physical-registers.ts';
import { CALLEE_SAVED_RULES, saveCallersRegisters } from './callee-saved.ts';
import { touchedRegisters } from './register-files.ts';

export const FRAME_RULES: readonly RuleSummary[] = [
  ...CALLEE_SAVED_RULES,
  { id: 'allocate.descriptor', opcodes: [] },
  { id: 'allocate.frame', opcodes: [] },
];

const DESCRIPTOR_DWORDS = 4;

/** Selection leaves a kernel's scratch descriptor in its last four SGPRs, which would make it pay for all below. */
export function lowerScratchDescriptor({ fn, target, build, tracer }: RuleContext): void {
  const old = fn.info.scratchRSrcReg;
  if (old?.file !== 'sgpr' || !isEntry(fn) || target.usesFlatScratch) return;
  const users = fn.instructions.filter(({ operands }) =>
    operands.some((each) => isRegisterOperand(each) && !each.register.isVirtual && each.register.overlaps(old)),
  );
  const namesPart = users.some(({ operands }) =>
    operands.some((each) => isRegisterOperand(each) && singleRegistersOf(old).some((part) => part === each.register)),
  );
  if (namesPart || (users.length === 0 && fn.frame.objects.length === 0)) return;
  if (old === fn.info.arguments.privateSegmentBuffer?.register) return;
  const taken = touchedRegisters(fn);
  let home = tuple('sgpr', 0, DESCRIPTOR_DWORDS);
  while (home.first < old.first && singleRegistersOf(home).some((each) => taken.has(each)))
    home = tuple('sgpr', home.first + DESCRIPTOR_DWORDS, DESCRIPTOR_DWORDS);
  if (home.first >= old.first) return;
  const why = (): string =>
    `A wave pays for every SGPR up to the highest that it uses, so the descriptor of scratch memory moves from ${shortName(old)} down to ${shortName(home)}.`;
  tracer.rewrite({ rule: 'allocate.descriptor', root: users[0], why }, () => {
    build.outline.editInfo({ scratchRSrcReg: home });
    for (const user of users) {
      const operands = user.operands.map((each) =>
        isRegisterOperand(each) && each.register === old ? withRegister(each, home) : each,
      );
      build.edit(user, { operands });
    }
  });
}

const LISTED_OBJECTS = 6;

function layOut({ fn, build, tracer }: RuleContext): void {
  const { frame } = fn;
  const { offsets, size } = layOutFrame(frame, fn.instructions.some(isCall));
  if (size === 0) return;
  const why = (): string => {
    const places = [...offsets].map(([{ id, name }, offset]) => `${stackSpelling(false, id, name)} at ${offset}`);
    const rest = places.length > LISTED_OBJECTS ? [`${places.length - LISTED_OBJECTS} more`] : [];
    const listed = [...places.slice(0, LISTED_OBJECTS), ...rest].join(', ') || 'the arguments';
    return `Each lane gets a frame of ${size} bytes: ${listed}, and the spare dword and padding that llc adds.`;
  };
  tracer.rewrite({ rule: 'allocate.frame', why }, () =>
    build.outline.editFrame({
      objects: frame.objects.map((object) => ({ ...object, offset: offsets.get(object) ?? object.offset })),
      stackSize: size,
      carried: { ...frame.carried, maxAlignment: alignmentOfFrame(frame) },
    }),
  );
}

export function finishFrame(context: RuleContext): void {
  saveCallersRegisters(context);
  lowerScratchDescriptor(context);
  layOut(context);
}
