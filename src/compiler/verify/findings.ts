import type { MachineFunction } from '../mir/function.ts';
import type { Span } from '../mir/instruction.ts';
import { START_OF_TEXT } from '../syntax/diagnostics.ts';
import type { Diagnostic } from '../syntax/diagnostics.ts';
import { LIMITS } from '../syntax/limits.ts';
import type { Subtarget } from '../target/subtarget.ts';

/** An instruction or a block. */
interface Place {
  readonly span: Span | undefined;
}

/** What the checks of one function share. A place gets at most one error and one warning. */
export class Findings {
  readonly diagnostics: Diagnostic[] = [];
  private readonly reported = { error: new Set<Place>(), warning: new Set<Place>() };

  constructor(
    readonly fn: MachineFunction,
    readonly target: Subtarget,
  ) {}

  get hasErrors(): boolean {
    return this.reported.error.size > 0;
  }

  /** Only for what llc rejects. */
  error(place: Place, message: string): void {
    this.add('error', place, message);
  }

  warn(place: Place, message: string): void {
    this.add('warning', place, message);
  }

  /** For a fault that llc rejects only in some functions. */
  report(isRejected: boolean, place: Place, message: string): void {
    this.add(isRejected ? 'error' : 'warning', place, message);
  }

  private add(severity: 'error' | 'warning', place: Place, message: string): void {
    const places = this.reported[severity];
    if (places.size >= LIMITS.errorsInFunction || places.has(place)) return;
    places.add(place);
    const span = place.span ?? this.fn.span ?? START_OF_TEXT;
    this.diagnostics.push({ severity, message, span, functionName: this.fn.name });
  }
}
