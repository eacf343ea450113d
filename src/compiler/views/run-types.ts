// What the interpreter hands to its hosts, as plain data.
import type { Verdict } from '../run/check.ts';
import type { InputChoice, InputValue } from '../run/inputs.ts';
import type { ValueKind } from '../run/opcode-kinds.ts';
import type { Shape } from '../run/registers.ts';
import type { Diagnostic, Listing, StageId } from './types.ts';

export type { InputChoice, InputValue, ValueKind, Verdict };

export interface RegisterState {
  /** `%3`, or a single physical register: `v2`, `exec_lo`. */
  readonly name: string;
  readonly shape: Shape;
  /**
   * Lowest dword first, in hexadecimal. Each has one value for a scalar, and otherwise one for each lane.
   * A value may be `undefined`, or have `?` for a digit with undefined bits.
   */
  readonly dwords: readonly (readonly string[])[];
  /** For each dword, going by the instructions that make and use it. Undefined for bits that are only moved. */
  readonly kinds: readonly (ValueKind | undefined)[];
}

export interface StoreView {
  readonly space: string;
  readonly address: string;
  readonly lane: number;
  readonly value: string;
  readonly kind: ValueKind | undefined;
}

export interface RunStep {
  readonly instruction: number;
  /** After the step, as a string of 0 and 1 with lane 0 first. */
  readonly exec: string;
  readonly written: readonly RegisterState[];
  readonly stores: readonly StoreView[];
  /** With moves in the wrong order: the registers to which the right order writes something else at this step. */
  readonly spoilt?: readonly string[];
}

export interface RunView {
  readonly waveSize: number;
  readonly inputs: readonly RegisterState[];
  /** A kernel's arguments, a dword each. */
  readonly arguments: readonly RegisterState[];
  /** At the start, spelt as a step's is. */
  readonly exec: string;
  readonly steps: readonly RunStep[];
  /** Why it ended early, if it did. */
  readonly stop: string | undefined;
}

export interface Track extends RunView {
  readonly listing: Listing;
  /** The stage whose output ran. Undefined for the user's own version. */
  readonly stage: StageId | undefined;
}

/** How many steps each track has taken. */
export interface Moment {
  readonly before: number;
  readonly after: number;
}

export interface PlaybackRequest {
  /** Without a seed, one is found on which the results are defined. */
  readonly inputs?: Partial<InputChoice>;
  /** Runs the moves of each overlapping copy backwards. */
  readonly isInWrongOrder?: boolean;
  /** MIR to run beside the input, in place of the stage. */
  readonly version?: string;
}

/** Two versions of a function on the same inputs, lined up in time. */
export interface Playback {
  readonly seed: number;
  /** Undefined when nothing that can be run comes before. */
  readonly before: Track | undefined;
  readonly after: Track;
  /** From the start of both tracks to their ends. */
  readonly moments: readonly Moment[];
  /** On these inputs alone. */
  readonly verdict: Verdict | undefined;
  readonly hasOverlappingCopy: boolean;
}

/** What an input register or a kernel's argument held, in one lane. */
export interface InputView {
  readonly name: string;
  readonly value: string;
  readonly kind: ValueKind | undefined;
}

export interface VersionReport {
  /** Errors in the version's text. With any, there is no verdict. */
  readonly errors: readonly Diagnostic[];
  readonly verdict: Verdict | undefined;
  /** For a difference: what each input register held in the lane that differs. */
  readonly inputs: readonly InputView[];
}

/** Runs a compiled function. All of it is testing, not proof. */
export interface Runs {
  /** Then nothing is run, and every verdict comes at once. */
  readonly isTooLong: boolean;
  /** Whether `stage` kept the results of the stage before. Undefined if it stopped, or nothing before it can be run. */
  verdict(stage: StageId): Verdict | undefined;
  /** A string says why there is nothing to play. */
  playback(stage: StageId, request?: PlaybackRequest): Playback | string;
  /** Compares the MIR in `text` with the input. */
  compareVersion(text: string): VersionReport;
  /** The output of `stage` as the shortest text that `compareVersion` reads as the same function. */
  startingPoint(stage: StageId): string;
}
