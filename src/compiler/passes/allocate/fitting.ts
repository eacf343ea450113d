// Finds every value a place within the budget: places the groups of a file, and spills some until the rest fit.
import { allocationBudgetOf } from '../../analysis/budget.ts';
import type { Allowance, Budget } from '../../analysis/budget.ts';
import { isEntry } from '../../analysis/entry.ts';
import { Liveness } from '../../analysis/liveness.ts';
import { findLoops } from '../../analysis/loops.ts';
import { allocatedRegisters, fileOf } from '../../analysis/pressure.ts';
import type { Point, RegisterFile } from '../../analysis/pressure.ts';
import type { Register, VirtualRegister } from '../../mir/registers.ts';
import type { RuleContext } from '../../rewrite/rule.ts';
import { infoOf } from '../../target/opcodes.ts';
import { tuple } from '../../target/physical-registers.ts';
import { Groups } from './groups.ts';
import type { Group } from './groups.ts';
import { Clock, findLifetimes } from './lifetimes.ts';
import type { Lifetimes } from './lifetimes.ts';
import { fixedTimelines, placeGroups } from './placement.ts';
import type { FileLayout, Place } from './placement.ts';
import { calleeSavedBits, fileSize, reservedRegisters } from './register-files.ts';
import { chooseVictims, demandOf } from './spilling/choice.ts';
import type { Choice } from './spilling/choice.ts';
import { Constants } from './spilling/constants.ts';
import { Eviction } from './spilling/eviction.ts';
import { budgetTooSmall, placeOf, whyChosen } from './spilling/reasons.ts';
import { LaneRegisters, Shelters, SpareAgprs } from './spilling/shelters.ts';
import { victimsIn } from './spilling/victims.ts';
import type { Victim } from './spilling/victims.ts';

/** Spilled SGPRs take VGPRs, and spilled VGPRs take the AGPRs that are left. */
const FILES: readonly RegisterFile[] = ['sgpr', 'agpr', 'vgpr'];

/** After so many rounds of spilling, each further one aims lower, which bounds their number. */
const PATIENT_ROUNDS = 4;

const inUse = ({ definition, useCount }: VirtualRegister): boolean => definition !== undefined || useCount > 0;

export class Fitting {
  readonly places = new Map<Group, Place>();
  readonly lanes = new LaneRegisters();
  liveness!: Liveness;
  private lifetimes!: Lifetimes;
  private readonly helpers = new Set<Register>();
  private agprs: SpareAgprs | undefined;
  private readonly firstNewId: number;

  /** The registers of each bond must share a place. */
  constructor(
    private readonly context: RuleContext,
    private readonly bonds: readonly VirtualRegister[][],
  ) {
    const { fn, target } = context;
    const budget = allocationBudgetOf(fn, target);
    this.firstNewId = fn.nextInstructionId;
    this.lowerCopyVgpr(budget.vgpr);
    this.survey();
    const { stackPtrOffsetReg } = fn.info;
    this.fitAll(budget);
    // The first spill to memory may have set aside an SGPR that a value had.
    if (fn.info.stackPtrOffsetReg !== stackPtrOffsetReg) this.fitAll(budget);
  }

  private fitAll(budget: Budget): void {
    const { target } = this.context;
    this.places.clear();
    for (const file of FILES) {
      this.agprs = file === 'vgpr' ? this.spareAgprs(budget) : undefined;
      const size = fileSize(file, target);
      const allowance = budget[file].registers <= size ? budget[file] : { registers: size, cause: target.name };
      for (const [group, place] of this.fit(file, allowance)) this.places.set(group, place);
    }
  }

  /** Only a kernel that calls nothing has them for free, and they would take back the waves that a chosen budget wins. */
  private spareAgprs({ vgpr, agpr }: Budget): SpareAgprs | undefined {
    const { fn, target } = this.context;
    if (agpr.registers === 0 || vgpr.registers === target.switches.vgprBudget) return undefined;
    if (!isEntry(fn) || fn.instructions.some((each) => infoOf(each).isCall)) return undefined;
    let used = allocatedRegisters(fn).agpr;
    for (const [{ file, timelines }, { first }] of this.places)
      if (file === 'agpr') used = Math.max(used, first + timelines.length);
    return new SpareAgprs(used, agpr.registers);
  }

  /** gfx908 keeps the last VGPR of the budget for copies between AGPRs. */
  private lowerCopyVgpr({ registers }: Allowance): void {
    const { fn, target, build, tracer } = this.context;
    if (registers !== target.switches.vgprBudget || (fn.info.vgprForAGPRCopy?.first ?? 0) < registers) return;
    const why = (): string => 'The VGPR through which AGPRs are copied must lie within the budget too.';
    const change = (): void => build.outline.editInfo({ vgprForAGPRCopy: tuple('vgpr', registers - 1) });
    tracer.rewrite({ rule: 'allocate.live-ins', why }, change);
  }

  private survey(): void {
    const { fn, target } = this.context;
    this.liveness = new Liveness(fn, target);
    this.lifetimes = findLifetimes(fn, this.liveness, this.lanes.registers);
  }

  private groupsOf(file: RegisterFile, coalesces: boolean): Group[] {
    const { fn } = this.context;
    const isInFile = (register: VirtualRegister): boolean => inUse(register) && fileOf(register) === file;
    const copies = fn.instructions.filter((each) => each.opcode === 'COPY' && fileOf(each.register(0)) === file);
    const groups = new Groups(fn.registers.filter(isInFile), this.lifetimes);
    for (const bond of this.bonds) if (isInFile(bond[0])) groups.bind(bond);
    for (const copy of coalesces ? copies : []) groups.coalesce(copy);
    for (const copy of copies) groups.noteWish(copy);
    return groups.all;
  }

  private fit(file: RegisterFile, allowance: Allowance): ReadonlyMap<Group, Place> {
    const { fn, target } = this.context;
    const reserved = reservedRegisters(fn, target);
    const calleeSaved = calleeSavedBits(fn, file, target);
    let [room, step, hasSpilled] = [allowance.registers, 1, false];
    for (let round = 0; ; round++) {
      const layout: FileLayout = { file, size: allowance.registers, reserved, calleeSaved, lifetimes: this.lifetimes };
      const groups = this.groupsOf(file, true);
      const placement = placeGroups(groups, layout);
      if (placement) return placement.places;

      const clock = new Clock(fn);
      const demand = demandOf([...fixedTimelines(layout), ...groups.flatMap(({ timelines }) => timelines)], clock);
      const peak = demand.reduce((a, b) => Math.max(a, b));
      // Separate values fit into gaps that a group cannot, and moves cost less than spills.
      const placeApart = (): ReturnType<typeof placeGroups> => placeGroups(this.groupsOf(file, false), layout);
      const apart = !hasSpilled && peak <= layout.size && placeApart();
      if (apart) return apart.places;

      const victims = this.victimsAmong(groups, clock);
      const isCrowded = peak > room && (round < PATIENT_ROUNDS || room === 0);
      let choices = isCrowded ? chooseVictims(victims, demand, room, clock) : [];
      // Few enough are live, or no more can go where too many are, and still there is no fit.
      if (choices.length === 0) step = Math.max(step, this.shortfallOf(groups, layout));
      for (; choices.length === 0 && room > 0; step *= 2) {
        room = Math.max(0, Math.min(room, peak) - step);
        choices = chooseVictims(victims, demand, room, clock);
      }
      if (choices.length === 0) {
        const last = placeApart();
        if (!last) throw budgetTooSmall(file, allowance, this.pointOf(peak, demand, clock), peak);
        return last.places;
      }
      hasSpilled ||= choices.some(({ candidate }) => !candidate.isConstant);
      this.evict(choices, allowance, room);
    }
  }

  /** How many more registers would have been enough, or 0 if the whole file would not. */
  private shortfallOf(groups: readonly Group[], layout: FileLayout): number {
    const size = fileSize(layout.file, this.context.target);
    const roomy = size > layout.size ? placeGroups(groups, { ...layout, size, calleeSaved: 0n }) : undefined;
    return roomy ? roomy.used - layout.size : 0;
  }

  /** An instruction that the user knows, rather than a reload for it. */
  private pointOf(peak: number, demand: Int32Array, clock: Clock): Point {
    const isGiven = (point: Point): boolean => 'opcode' in point && point.id < this.firstNewId;
    const time = demand.findIndex((live, time) => live === peak && isGiven(clock.pointAt(time)));
    return clock.pointAt(time < 0 ? demand.indexOf(peak) : time);
  }

  private victimsAmong(groups: readonly Group[], clock: Clock): Victim[] {
    const { fn, target } = this.context;
    const { lifetimes, helpers } = this;
    const constants = new Constants(target, new Set(this.bonds.flat()));
    const market = { target, clock, lifetimes, helpers, constants, loops: findLoops(fn) };
    return groups.flatMap((group) => victimsIn(group, market));
  }

  private evict(choices: readonly Choice<Victim>[], allowance: Allowance, room: number): void {
    const evictions = choices.map((choice) => {
      const place = placeOf(choice.point);
      return new Eviction(this.context, choice.candidate, this.helpers, () =>
        whyChosen(choice, place, allowance, room),
      );
    });
    const shelters = new Shelters(this.lanes, this.agprs);
    for (const eviction of evictions) eviction.remakeConstants();
    choices.forEach(({ candidate }, index) => {
      if (!candidate.isConstant) evictions[index].spillTo(shelters.find(candidate.owner));
    });
    for (const register of this.lanes.registers) this.helpers.add(register);
    this.survey();
  }
}
