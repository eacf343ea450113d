// Whole-wave code runs with every lane on. It would overwrite what waiting lanes keep in a VGPR, so its values get
// VGPRs that no other value ever has, before the rest is allocated.
import { allocationBudgetOf } from '../../analysis/budget.ts';
import { singleRegistersOf } from '../../analysis/accesses.ts';
import { Liveness } from '../../analysis/liveness.ts';
import { fileOf } from '../../analysis/pressure.ts';
import { endsWholeWave, setInactiveSources, takesFromOutside } from '../../analysis/whole-wave.ts';
import { wholeWaveCodeOf, wholeWaveRegistersOf } from '../../analysis/whole-wave.ts';
import type { Instruction } from '../../mir/instruction.ts';
import { isRegisterOperand, withFlags, withRegister } from '../../mir/operands.ts';
import type { Operand } from '../../mir/operands.ts';
import type { PhysicalRegister, VirtualRegister } from '../../mir/registers.ts';
import type { Builder } from '../../rewrite/builder.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import type { RuleSummary } from '../../rewrite/pass.ts';
import type { RuleSet } from '../../rewrite/rule-set.ts';
import type { RuleContext } from '../../rewrite/rule.ts';
import { infoOf } from '../../target/opcodes.ts';
import { SCC, shortName, subRegisterOf, tuple } from '../../target/physical-registers.ts';
import { tiesOf } from './isolation.ts';
import { findLifetimes } from './lifetimes.ts';
import { copyInto, isSccLiveAt } from './pieces.ts';
import { registerAt, reservedRegisters, startsOf, touchedRegisters } from './register-files.ts';
import { Timeline } from './timeline.ts';

export const WHOLE_WAVE_RULES: readonly RuleSummary[] = [
  { id: 'allocate.whole-wave.inactive', opcodes: ['V_SET_INACTIVE_B32'] },
  { id: 'allocate.whole-wave.result', opcodes: ['STRICT_WWM'] },
  { id: 'allocate.whole-wave.tie', opcodes: [] },
  { id: 'allocate.whole-wave.switch', opcodes: [] },
  { id: 'allocate.whole-wave.place', opcodes: [] },
];

function vectorResultsOf({ operands }: Instruction): VirtualRegister[] {
  return operands.flatMap((each) =>
    isRegisterOperand(each) && each.isDef && each.register.isVirtual && fileOf(each.register) !== 'sgpr'
      ? each.register
      : [],
  );
}

/** Whether it matters to the instruction which lanes are on. */
function heedsLanes(instruction: Instruction): boolean {
  const { isTerminator, isCall, hasSideEffects, mayStore } = infoOf(instruction);
  if (instruction.isDebug || instruction.isPhi || instruction.opcode === 'IMPLICIT_DEF') return false;
  const touchesLanes = (each: Operand): boolean =>
    isRegisterOperand(each) &&
    (/^[va]gpr$/.test(fileOf(each.register) ?? '') || (!each.register.isVirtual && each.register.file === 'exec'));
  return isTerminator || isCall || hasSideEffects || mayStore || instruction.operands.some(touchesLanes);
}

function moveInto(build: Builder, result: VirtualRegister, source: Operand): void {
  if (isRegisterOperand(source)) copyInto(build, result, source);
  else build.emit('V_MOV_B32_e32', [result], [source]);
}

class WholeWaveLowering {
  /** What runs with every lane on. */
  private readonly code = new Set<Instruction>();
  private readonly values = new Set<VirtualRegister>();

  constructor(
    private readonly context: RuleContext,
    private readonly tuples: RuleSet<RuleContext>,
  ) {}

  run(): void {
    const { fn } = this.context;
    const { instructions, obstacle } = wholeWaveCodeOf(fn);
    if (obstacle) throw new NotModelled(obstacle.what, obstacle.instruction);
    for (const instruction of fn.instructions) {
      if (instructions.has(instruction)) this.admit(instruction);
      else if (endsWholeWave(instruction) || setInactiveSources(instruction)) this.takeActiveLanes(instruction);
    }
    for (const block of fn.blocks) {
      const stretch: Instruction[] = [];
      for (const instruction of [...block.instructions.filter(heedsLanes), undefined]) {
        if (instruction && this.code.has(instruction)) stretch.push(instruction);
        else if (stretch.length > 0) this.switchAround(stretch.splice(0));
      }
    }
    this.placeValues();
  }

  /** Leaves only plain instructions, whose results need no later copy. */
  private admit(root: Instruction): void {
    const { build, tracer } = this.context;
    const results = vectorResultsOf(root);
    if (results.some((each) => fileOf(each) === 'agpr')) throw new NotModelled('AGPRs in whole-wave code', root);
    for (const result of results) this.values.add(result);
    if (takesFromOutside(root)) return;
    if (setInactiveSources(root)) return this.fillInactiveLanes(root);
    if (endsWholeWave(root)) this.takeActiveLanes(root);
    else if (results.length > 0) this.tuples.tryApply(root, this.context);
    for (const [useAt, defAt] of root.isErased ? [] : tiesOf(root)) {
      const [result, source] = [root.virtual(defAt), root.operand(useAt, 'register')];
      if (!results.includes(result)) continue;
      const why = (): string =>
        `${root.opcode} overwrites its operand ${source.register} with ${result}, so it works on a copy of all lanes.`;
      tracer.rewrite({ rule: 'allocate.whole-wave.tie', root, why }, () => {
        copyInto(build.before(root), result, source);
        build.setOperand(
          root,
          useAt,
          withFlags(withRegister(source, result), { subRegister: undefined, isUndef: false }),
        );
      });
    }
    for (const definition of [root, ...results.flatMap(({ definitions }) => definitions)]) this.code.add(definition);
  }

  private takeActiveLanes(root: Instruction): void {
    const { build, tracer } = this.context;
    const [source] = setInactiveSources(root) ?? [root.operands[1]];
    const isEnd = endsWholeWave(root);
    const why = (): string =>
      isEnd
        ? `The whole-wave code ends here, and the lanes that are on take ${root.register(0)} from its result.`
        : `No whole-wave code reads ${root.register(0)}, so the lanes that are off need no value.`;
    tracer.rewrite({ rule: `allocate.whole-wave.${isEnd ? 'result' : 'inactive'}`, root, why }, () => {
      moveInto(build.before(root), root.virtual(0), source);
      build.erase(root);
    });
  }

  private fillInactiveLanes(root: Instruction): void {
    const { build, tracer } = this.context;
    const [on, off] = setInactiveSources(root)!;
    const result = root.virtual(0);
    const why = (): string =>
      `Every lane of ${result} first gets the value for those that are off, and then the lanes that are on get their own.`;
    tracer.rewrite({ rule: 'allocate.whole-wave.inactive', root, why }, () => {
      moveInto(build.before(root), result, off);
      this.code.add(root.previous!);
      moveInto(build, result, on);
      build.erase(root);
    });
  }

  private switchAround(stretch: readonly Instruction[]): void {
    const { build, tracer, target } = this.context;
    const { exec, laneMaskClass, waveSize } = target;
    const [root] = stretch;
    const subject = stretch.length === 1 ? 'This instruction feeds' : `These ${stretch.length} instructions feed`;
    const why = (): string =>
      `${subject} a whole-wave result, so every lane is switched on, and then EXEC is put back.`;
    tracer.rewrite({ rule: 'allocate.whole-wave.switch', root, why }, () => {
      const saved = build.before(root).register(laneMaskClass);
      if (isSccLiveAt(root)) {
        build.emit(`S_MOV_B${waveSize}`, [saved], [exec]);
        build.emit(`S_MOV_B${waveSize}`, [exec], [-1]);
      } else build.emit('ENTER_STRICT_WWM', [saved], [-1], { dead: [SCC] });
      build.after(stretch.at(-1)!).emit('EXIT_STRICT_WWM', [exec], [saved]);
    });
  }

  private placeValues(): void {
    const { fn, target } = this.context;
    const lifetimes = findLifetimes(fn, new Liveness(fn, target));
    const taken = new Set([...touchedRegisters(fn), ...reservedRegisters(fn, target).flatMap(singleRegistersOf)]);
    const file = Array.from({ length: allocationBudgetOf(fn, target).vgpr.registers }, (_, number) =>
      taken.has(tuple('vgpr', number)) ? undefined : new Timeline(),
    );
    for (const value of this.values) {
      const [registerClass, lives] = [value.registerClass!, lifetimes.get(value) ?? []];
      const dwords = Array.from({ length: Math.ceil(registerClass.bits / 32) }, (_, dword) => dword);
      const first = file.findIndex(
        (_, start) =>
          (startsOf(registerClass, 'vgpr') >> BigInt(start)) & 1n &&
          dwords.every((dword) => file[start + dword] && !file[start + dword]!.clashWith(lives[dword])),
      );
      if (first < 0) throw new NotModelled('whole-wave values that do not fit the budget', value.definitions[0]);
      for (const dword of dwords) file[first + dword]!.addAll(lives[dword]);
      this.place(value, registerAt('vgpr', first, registerClass));
    }
  }

  private place(value: VirtualRegister, home: PhysicalRegister): void {
    const { fn, build, tracer } = this.context;
    const why = (): string =>
      `${value} goes in ${shortName(home)}, which is set aside for whole-wave values: writing it may change lanes that are off.`;
    tracer.rewrite({ rule: 'allocate.whole-wave.place', root: value.definitions[0], why }, () => {
      const setAside = new Set([...wholeWaveRegistersOf(fn), ...singleRegistersOf(home)]);
      build.outline.editInfo({}, { wwmReservedRegs: [...setAside].map(({ name }) => name) });
      for (const instruction of new Set([...value.definitions, ...value.users])) {
        const operands = instruction.operands.map((each) => {
          if (!isRegisterOperand(each) || each.register !== value) return each;
          const part = each.subRegister ? subRegisterOf(home, each.subRegister) : home;
          if (!part) throw new NotModelled(`a part of ${value} that is no aligned tuple`, instruction);
          const isUndef = each.isUndef && !each.isDef;
          return withFlags(withRegister(each, part), { subRegister: undefined, isKill: false, isUndef });
        });
        build.edit(instruction, { operands });
      }
    });
  }
}

/** `tuples` turns what arranges tuples into copies. */
export function lowerWholeWaveCode(context: RuleContext, tuples: RuleSet<RuleContext>): void {
  if (context.fn.instructions.some((each) => endsWholeWave(each) || setInactiveSources(each)))
    new WholeWaveLowering(context, tuples).run();
}
