// Writing the chosen registers into the function, and removing what that makes needless.
import { lanesOf } from '../../analysis/accesses.ts';
import type { Liveness } from '../../analysis/liveness.ts';
import type { Block, LiveIn } from '../../mir/block.ts';
import type { Instruction } from '../../mir/instruction.ts';
import { use, withFlags, withRegister } from '../../mir/operands.ts';
import type { Operand, RegisterOperand } from '../../mir/operands.ts';
import type { PhysicalRegister, VirtualRegister } from '../../mir/registers.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import type { RuleSummary } from '../../rewrite/pass.ts';
import type { RuleContext } from '../../rewrite/rule.ts';
import { NO_REGISTER, shortName, subRegisterOf, tuple } from '../../target/physical-registers.ts';
import type { Fitting } from './fitting.ts';
import type { Group } from './groups.ts';
import type { Place } from './placement.ts';
import { whyPlaced } from './reasons.ts';
import { registerAt } from './register-files.ts';

export const ASSIGNMENT_RULES: readonly RuleSummary[] = [
  { id: 'allocate.live-ins', opcodes: [] },
  { id: 'allocate.place', opcodes: [] },
  { id: 'allocate.needless', opcodes: ['COPY', 'PHI'] },
];

export class Assignment {
  private readonly homes = new Map<VirtualRegister, { home: PhysicalRegister; group: Group; place: Place }>();
  /** Copies that are the only definition of some lanes, though they bring no value to them. */
  private readonly partlyUndefined = new Set<Instruction>();

  private readonly liveness: Liveness;

  constructor(
    private readonly context: RuleContext,
    private readonly fitting: Fitting,
  ) {
    this.liveness = fitting.liveness;
    for (const [group, place] of fitting.places) {
      for (const [member, distance] of group.members) {
        this.homes.set(member, {
          home: registerAt(group.file, place.first + distance, member.registerClass!),
          group,
          place,
        });
      }
    }
  }

  apply(): void {
    const { fn, build, tracer } = this.context;
    const why = (): string =>
      'Once values are in physical registers, each block lists those that hold one as it starts.';
    tracer.rewrite({ rule: 'allocate.live-ins', why }, () => {
      for (const block of fn.blocks.slice(1)) build.outline.setLiveIns(block, this.liveInsOf(block));
      build.outline.setFunctionLiveIns(fn.liveIns.map(({ register }) => ({ register })));
      this.reserveLaneRegisters();
    });
    const instructions = fn.instructions;
    for (const instruction of instructions) {
      for (const operand of instruction.operands) {
        if (operand.kind === 'register' && operand.register.isVirtual && operand.isDef) this.place(operand.register);
      }
    }
    for (const register of fn.registers) this.place(register);
    for (const instruction of instructions) this.dropIfNeedless(instruction);
    fn.registers.length = 0;
    fn.hints = new Map();
  }

  /** This tells llc that their inactive lanes are in use. */
  private reserveLaneRegisters(): void {
    const { fn, build } = this.context;
    const names = this.fitting.lanes.registers.map((register) => this.homes.get(register)!.home.name);
    const { wwmReservedRegs = [] } = (fn.header.machineFunctionInfo || {}) as { wwmReservedRegs?: string[] };
    if (names.length > 0) build.outline.editInfo({}, { wwmReservedRegs: [...wwmReservedRegs, ...names] });
  }

  private place(register: VirtualRegister): void {
    const touched = new Set([...register.definitions, ...register.users]);
    if (touched.size === 0) return;
    const { build, tracer } = this.context;
    const found = this.homes.get(register);
    const why = (): string =>
      found
        ? whyPlaced(register, found.home, found.group, found.place)
        : `Only debug notes name ${register}, so it gets no register.`;
    tracer.rewrite({ rule: 'allocate.place', root: register.definitions[0], why }, () => {
      for (const instruction of touched) {
        const rename = (operand: Operand): Operand =>
          operand.kind === 'register' && operand.register === register
            ? this.physicalOperand(instruction, operand, found?.home)
            : operand;
        build.edit(instruction, { operands: instruction.operands.map(rename) });
      }
    });
  }

  private physicalOperand(
    instruction: Instruction,
    operand: RegisterOperand,
    home?: PhysicalRegister,
  ): RegisterOperand {
    if (!home) return use(NO_REGISTER);
    const { register, subRegister, isDef } = operand;
    const part = subRegister && subRegister.bits < home.bits ? subRegisterOf(home, subRegister) : home;
    if (!part) throw new NotModelled(`${register}.${subRegister!.name}, which is no aligned tuple`, instruction);
    const lanes = lanesOf(operand, this.context.target);
    const written = operand.isUndef ? 0 : this.liveness.accesses.meaningfulLanes(register, lanes);
    if (!isDef && written !== lanes) this.partlyUndefined.add(instruction);
    // Copies of one value share a register, so the end of one of them is not the end of what it holds.
    const isDead = operand.isDead && instruction.opcode !== 'COPY';
    return withFlags(withRegister(operand, part), {
      subRegister: undefined,
      isKill: false,
      isDead,
      isUndef: !isDef && written === 0,
    });
  }

  private dropIfNeedless(root: Instruction): void {
    if (!root.isPhi && root.opcode !== 'COPY') return;
    const [to, from] = [root.register(0), root.operands.length > 1 ? root.register(1) : root.register(0)];
    if (to.isVirtual || from.isVirtual) return;
    const isSameDword = to.file === from.file && to.first === from.first && to.count === from.count;
    if (!isSameDword || (to.half === 'hi16') !== (from.half === 'hi16')) return;
    const { build, tracer } = this.context;
    const why = (): string =>
      root.isPhi
        ? `Every path now leaves its value in ${shortName(to)}, so the phi has nothing left to do.`
        : `Both sides of the copy are in ${shortName(to)}, so no move is needed.`;
    tracer.rewrite({ rule: 'allocate.needless', root, why }, () => {
      if (!root.isPhi && this.partlyUndefined.has(root)) build.edit(root, { opcode: 'KILL' });
      else build.erase(root);
    });
  }

  /** Whole tuples where all of a value is live, and otherwise single registers. */
  private liveInsOf(block: Block): LiveIn[] {
    const live = new Map(this.liveness.liveIn(block));
    for (let phi = block.first; phi?.isPhi; phi = phi.next) live.set(phi.register(0), -1);
    const registers = [...live].flatMap(([register, lanes]) => {
      if (!register.isVirtual)
        return block.liveIns.some((liveIn) => liveIn.register.contains(register)) ? [] : [register];
      const { home } = this.homes.get(register)!;
      const dwords = Array.from({ length: home.count }, (_, dword) => dword).filter((dword) => (lanes >> dword) & 1);
      return dwords.length === home.count ? [home] : dwords.map((dword) => tuple(home.file, home.first + dword));
    });
    registers.sort((a, b) => a.file.localeCompare(b.file) || a.first - b.first || b.bits - a.bits);
    const distinct: PhysicalRegister[] = [];
    for (const register of registers) if (!distinct.at(-1)?.contains(register)) distinct.push(register);
    return [...block.liveIns, ...distinct.map((register) => ({ register }))];
  }
}
