// Random selected functions with tuples, tied operands, and uniform and divergent branches and loops.
import type { Subtarget } from '../../../target/subtarget.ts';

/** The values that may be read at one point. */
interface Scope {
  scalars: string[];
  vectors: string[];
  quads: string[];
}

const MAX_DEPTH = 3;
const EXEC_EFFECTS = 'implicit-def $exec, implicit-def $scc, implicit $exec';

class ProgramWriter {
  private readonly blocks: string[][] = [];
  private lines: string[] = [];
  private block = 0;
  private registerCount = 0;
  private blockCount = 1;
  private position = 0;
  private readonly mask: string;
  private readonly alignment: string;

  constructor(
    private readonly choices: readonly number[],
    private readonly target: Subtarget,
    /** Values live long, and some are constants. */
    private readonly isCrowded = false,
  ) {
    this.mask = target.laneMaskClass.name;
    this.alignment = target.needsAlignedVgprs ? '_align2' : '';
  }

  write(name: string): string {
    this.open(0);
    this.lines.push('liveins: $sgpr0, $sgpr1, $vgpr0, $vgpr1');
    const scalars = ['$sgpr0', '$sgpr1'].map((source) => this.define('sreg_32', `COPY ${source}`));
    const vectors = ['$vgpr0', '$vgpr1'].map((source) => this.define('vgpr_32', `COPY ${source}`));
    const scope = { scalars, vectors, quads: [] };
    while (this.position < this.choices.length) this.statement(scope, 0);
    const sum = (
      this.isCrowded ? [scope.vectors[0], ...scope.vectors, ...scope.scalars] : scope.vectors.slice(-8)
    ).reduce((a, b) => this.define('vgpr_32', `V_XOR_B32_e64 ${a}, ${b}, implicit $exec`));
    this.lines.push(
      `$vgpr0 = COPY ${sum}`,
      `$vgpr1 = COPY ${scope.scalars.at(-1)}`,
      'S_ENDPGM 0, implicit $vgpr0, implicit $vgpr1',
    );
    const body = this.blocks.map(([label, ...lines]) => [`  ${label}`, ...lines].join('\n    ')).join('\n');
    return `---\nname: ${name}\nlegalized: true\nregBankSelected: true\nselected: true\ntracksRegLiveness: true\nbody: |\n${body}\n...\n`;
  }

  private below(limit: number): number {
    return (this.choices[this.position++] ?? 0) % limit;
  }

  private pick(values: readonly string[]): string {
    return values[values.length - 1 - this.below(Math.min(values.length, this.isCrowded ? 40 : 12))];
  }

  private define(registerClass: string, text: string, name = `%${this.registerCount++}`): string {
    this.lines.push(`${name}:${registerClass} = ${text}`);
    return name;
  }

  private open(block: number): void {
    this.block = block;
    this.blocks.push((this.lines = [`bb.${block}:`]));
  }

  /** Ends the current block, and returns its number. */
  private leave(next: number, ...terminators: string[]): number {
    const { block } = this;
    this.lines.push(...terminators, `S_BRANCH %bb.${next}`);
    this.open(next);
    return block;
  }

  private statement(scope: Scope, depth: number): void {
    if (this.isCrowded && this.below(6) === 0) this.constant(scope);
    if (this.isCrowded && this.below(3) === 0) this.operation(scope, 0);
    const structures = [this.branch, this.branch, this.loop];
    const choice = this.below(depth < MAX_DEPTH ? 14 : 11);
    if (choice < 11) this.operation(scope, choice);
    else structures[choice - 11].call(this, scope, depth + 1, this.below(3) > 0);
  }

  private constant({ scalars, vectors, quads }: Scope): void {
    const scalar = (): string => this.define('sreg_32', `S_MOV_B32 ${[0, 0, 1, 200][this.below(4)]}`);
    const vector = (): string =>
      this.define('vgpr_32', `V_MOV_B32_e32 ${[0, 0, 1, 200][this.below(4)]}, implicit $exec`);
    const quad = (): string => {
      const parts = [vector(), vector()];
      const pieces = [0, 1, 2, 3].map((dword) => `${parts[this.below(2)]}, %subreg.sub${dword}`);
      return this.define(`vreg_128${this.alignment}`, `REG_SEQUENCE ${pieces.join(', ')}`);
    };
    [() => scalars.push(scalar()), () => vectors.push(vector()), () => quads.push(quad())][this.below(3)]();
  }

  private operation({ scalars, vectors, quads }: Scope, choice: number): void {
    const [scalar, vector] = [(): string => this.pick(scalars), (): string => this.pick(vectors)];
    const addVector = (text: string): number => vectors.push(this.define('vgpr_32', text));
    const addQuad = (text: string): number => quads.push(this.define(`vreg_128${this.alignment}`, text));
    const sequence = (...parts: string[]): string =>
      `REG_SEQUENCE ${parts.map((part, dword) => `${part}, %subreg.sub${dword}`).join(', ')}`;
    const pair = (): string => this.define(`vreg_64${this.alignment}`, sequence(vector(), vector()));
    const newQuad = (): number => addQuad(sequence(vector(), vector(), vector(), vector()));
    const quad = (): string => {
      if (quads.length === 0) newQuad();
      return this.pick(quads);
    };
    [
      () => scalars.push(this.define('sreg_32', `S_ADD_I32 ${scalar()}, ${scalar()}, implicit-def dead $scc`)),
      () =>
        scalars.push(
          this.define('sreg_32', `COPY ${this.define('sreg_64', sequence(scalar(), scalar()))}.sub${this.below(2)}`),
        ),
      () => addVector(`V_ADD_U32_e64 ${scalar()}, ${vector()}, 0, implicit $exec`),
      () => addVector(`V_SUB_U32_e64 ${vector()}, ${vector()}, 0, implicit $exec`),
      () => addVector(`COPY ${this.below(2) ? scalar() : vector()}`),
      () =>
        addVector(
          `V_FMAC_F32_e64 0, ${vector()}, 0, ${vector()}, 0, ${vector()}, 0, 0, implicit $mode, implicit $exec`,
        ),
      newQuad,
      () => addQuad(`INSERT_SUBREG ${quad()}, ${vector()}, %subreg.sub${this.below(4)}`),
      () => addVector(`COPY ${quad()}.sub${this.below(4)}`),
      () => addVector(`COPY ${quad()}.sub${this.below(4)}`),
      () => {
        const sum = `V_ADD_U64_PSEUDO ${pair()}, ${pair()}, implicit-def dead $vcc, implicit $exec`;
        addVector(`COPY ${this.define(`vreg_64${this.alignment}`, sum)}.sub${this.below(2)}`);
      },
    ][choice]();
  }

  private region(outer: Scope, depth: number): Scope {
    const scope = { scalars: [...outer.scalars], vectors: [...outer.vectors], quads: [...outer.quads] };
    for (let count = 1 + this.below(5); count > 0; count--) this.statement(scope, depth);
    return scope;
  }

  private laneBit({ vectors }: Scope): string {
    const bit = this.define('vgpr_32', `V_AND_B32_e64 ${1 << this.below(3)}, ${this.pick(vectors)}, implicit $exec`);
    return this.define(this.mask, `V_CMP_NE_U32_e64 0, ${bit}, implicit $exec`);
  }

  /** Adds phis to `into`. Scalars are merged only where all lanes took the same path. */
  private merge(into: Scope, isDivergent: boolean, ...paths: [Scope, number][]): void {
    const kinds = [
      ['vectors', 'vgpr_32'],
      ['vectors', 'vgpr_32'],
      ['quads', `vreg_128${this.alignment}`],
      ['scalars', 'sreg_32'],
    ] as const;
    const phis = kinds
      .filter(([kind]) => paths.every(([scope]) => scope[kind].length > 0) && !(isDivergent && kind === 'scalars'))
      .map(
        ([kind, name]) =>
          [
            kind,
            this.define(
              name,
              `PHI ${paths.map(([scope, block]) => `${this.pick(scope[kind])}, %bb.${block}`).join(', ')}`,
            ),
          ] as const,
      );
    for (const [kind, phi] of phis) into[kind].push(phi);
  }

  private branch(scope: Scope, depth: number, isDivergent: boolean): void {
    if (!isDivergent) {
      const join = this.blockCount++;
      this.lines.push(`S_CMP_LT_U32 ${this.pick(scope.scalars)}, ${this.pick(scope.scalars)}, implicit-def $scc`);
      this.lines.push(`S_CBRANCH_SCC1 %bb.${join}, implicit $scc`);
      return this.arm(scope, depth, false, join);
    }
    let join = this.blockCount++;
    let waiting = this.define(this.mask, `SI_IF ${this.laneBit(scope)}, %bb.${join}, ${EXEC_EFFECTS}`);
    this.arm(scope, depth, true, join);
    if (this.below(2)) {
      join = this.blockCount++;
      waiting = this.define(this.mask, `SI_ELSE ${waiting}, %bb.${join}, ${EXEC_EFFECTS}`);
      this.arm(scope, depth, true, join);
    }
    this.lines.push(
      `SI_END_CF ${this.below(2) ? this.define(this.mask, `COPY ${waiting}`) : waiting}, ${EXEC_EFFECTS}`,
    );
  }

  private arm(scope: Scope, depth: number, isDivergent: boolean, join: number): void {
    const head = this.leave(this.blockCount++);
    const inner = this.region(scope, depth);
    this.merge(scope, isDivergent, [inner, this.leave(join)], [scope, head]);
  }

  /** Runs one to four times, counted in each lane if divergent. The phis may swap or outlive their next values. */
  private loop(scope: Scope, depth: number, isDivergent: boolean): void {
    const counterClass = isDivergent ? 'vgpr_32' : 'sreg_32';
    const start = this.define(
      counterClass,
      isDivergent ? `V_AND_B32_e64 3, ${this.pick(scope.vectors)}, implicit $exec` : `S_MOV_B32 ${this.below(4)}`,
    );
    const nobody = this.define(this.mask, `S_MOV_B${this.target.waveSize} 0`);
    const initial = [start, nobody, this.pick(scope.scalars), this.pick(scope.vectors), this.pick(scope.vectors)];
    const classes = [counterClass, this.mask, 'sreg_32', 'vgpr_32', 'vgpr_32'];
    const header = this.blockCount++;
    const entry = this.leave(header);
    const headerLines = this.lines;
    const phis = classes.map(() => `%${this.registerCount++}`);
    const [counter, left, scalar, ...vectors] = phis;

    const inner = this.region(
      { ...scope, scalars: [...scope.scalars, scalar], vectors: [...scope.vectors, ...vectors] },
      depth,
    );
    const step = isDivergent
      ? `V_ADD_U32_e64 -1, ${counter}, 0, implicit $exec`
      : `S_ADD_I32 ${counter}, -1, implicit-def dead $scc`;
    const next = [
      this.define(counterClass, step),
      left,
      this.pick(inner.scalars),
      this.pick(inner.vectors),
      this.pick(inner.vectors),
    ];
    if (isDivergent) {
      const isDone = this.define(this.mask, `V_CMP_EQ_U32_e64 0, ${counter}, implicit $exec`);
      next[1] = this.define(this.mask, `SI_IF_BREAK ${isDone}, ${left}, implicit-def $scc`);
    }
    const uniformTest = [
      `S_CMP_LG_U32 ${counter}, 0, implicit-def $scc`,
      `S_CBRANCH_SCC1 %bb.${header}, implicit $scc`,
    ];
    const latch = this.leave(
      this.blockCount++,
      ...(isDivergent ? [`SI_LOOP ${next[1]}, %bb.${header}, ${EXEC_EFFECTS}`] : uniformTest),
    );
    headerLines.splice(
      1,
      0,
      ...phis.map(
        (phi, index) => `${phi}:${classes[index]} = PHI ${initial[index]}, %bb.${entry}, ${next[index]}, %bb.${latch}`,
      ),
    );

    this.merge(scope, isDivergent, [inner, latch]);
    scope.vectors.push(this.pick(inner.vectors));
    if (isDivergent)
      this.lines.push(`SI_END_CF ${this.define(this.mask, `PHI ${next[1]}, %bb.${latch}`)}, ${EXEC_EFFECTS}`);
  }
}

/** The same choices give the same function, and fewer or smaller choices give a simpler one. Needs gfx906 or later. */
export function selectedProgram(choices: readonly number[], target: Subtarget, name = 'generated'): string {
  return new ProgramWriter(choices, target).write(name);
}

/** A shader with these attributes that keeps many values alive. */
export function crowdedProgram(
  choices: readonly number[],
  target: Subtarget,
  attributes: string,
  name: string,
): string {
  const definition = `define amdgpu_ps void @${name}() ${attributes} { ret void }`;
  const machine = new ProgramWriter(choices, target, true).write(name);
  return `--- |\n  ${definition}\n...\n${machine.replace('body:', 'machineFunctionInfo:\n  isEntryFunction: true\nbody:')}`;
}
