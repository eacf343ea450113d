// Inline assembly. Its text is carried along, and each operand gets a descriptor and a register that fits its constraint.
import { callHas } from '../../../analysis/ir-calls.ts';
import type { IrInstruction } from '../../../ir/instruction.ts';
import { bitsOf } from '../../../ir/layout.ts';
import { spellName } from '../../../ir/spelling.ts';
import { isAggregate, scalarOf } from '../../../ir/types.ts';
import type { IrType } from '../../../ir/types.ts';
import type { InlineAssembly, IrValue } from '../../../ir/values.ts';
import { def, immediate, use } from '../../../mir/operands.ts';
import type { Operand } from '../../../mir/operands.ts';
import type { Register, RegisterClass } from '../../../mir/registers.ts';
import { scalar } from '../../../mir/types.ts';
import { NotModelled } from '../../../rewrite/failures.ts';
import { REGISTER_CLASS_NAMES } from '../../../target/class-table.ts';
import { findPhysicalRegister, MODE } from '../../../target/physical-registers.ts';
import { classOnBank, registerClass } from '../../../target/register-classes.ts';
import type { Subtarget } from '../../../target/subtarget.ts';
import type { Translation } from '../context.ts';
import { leavesOf } from '../low-level-types.ts';
import { inOrder } from '../rule.ts';

const EFFECTS = { sideeffect: 1, alignstack: 2, inteldialect: 4, mayLoad: 8, mayStore: 16, convergent: 32, unwind: 64 };
const GROUP = { use: 1, def: 2, earlyDef: 3, clobber: 4, immediate: 5 };
const BANKS = { s: 'sgpr', r: 'sgpr', v: 'vgpr', a: 'agpr' } as const;
const SPECIAL_REGISTERS = /^(?:vcc|exec|flat_scr)(?:_lo|_hi)?$|^(?:m0|scc)$/;

const unmodelled = (what: string): NotModelled => new NotModelled(`inline assembly with ${what}`);

/** Each group here has one operand. */
function descriptor(kind: number, register?: Register, tiedGroup?: number): Operand {
  const classNumber = register?.registerClass ? REGISTER_CLASS_NAMES.indexOf(register.registerClass.name) + 1 : 0;
  return immediate(kind + (1 << 3) + (tiedGroup ?? classNumber) * 2 ** 16 + (tiedGroup === undefined ? 0 : 2 ** 31));
}

/** The GPU has instructions for values of this type. */
function isLegal(type: IrType, target: Subtarget): boolean {
  const [element, length] = [bitsOf(scalarOf(type)), type.kind === 'vector' ? type.length : 1];
  if (type.kind !== 'vector') return [16, 32, 64, 128].includes(element);
  if (element === 16) return target.has('16-bit-insts') && [2, 4, 8, 16, 32].includes(length);
  return element === 32
    ? (length > 1 && length <= 12) || length === 16 || length === 32
    : element === 64 && [2, 3, 4, 8, 16].includes(length);
}

function classFor(code: keyof typeof BANKS, bits: number, target: Subtarget): RegisterClass | undefined {
  if (BANKS[code] === 'sgpr' && bits === 64) return registerClass('sgpr_64');
  if (code === 'v' && bits === 16 && !target.usesRealTrue16) return registerClass('vgpr_32_lo256');
  return code === 'a' && !target.has('mai-insts') ? undefined : classOnBank(BANKS[code], bits, target);
}

/** `{v3}`, `{s[4:7]}` or `{vcc}`. */
function namedRegister(code: string): Register | undefined {
  const [, letter, first, last = first] = /^\{([sva])\[?(\d{1,4})(?::(\d{1,4}))?\]?\}$/.exec(code) ?? [];
  const special = code.slice(1, -1).toLowerCase();
  if (!letter) return code[0] === '{' && SPECIAL_REGISTERS.test(special) ? findPhysicalRegister(special) : undefined;
  const numbers = Array.from({ length: Number(last) - Number(first) + 1 }, (_, index) => Number(first) + index);
  return findPhysicalRegister(numbers.map((number) => `${letter}gpr${number}`).join('_'));
}

function registerFor({ build, target }: Translation, code: string, type: IrType): Register {
  const bits = bitsOf(type);
  const named = namedRegister(code);
  const known = Object.hasOwn(BANKS, code) ? classFor(code as keyof typeof BANKS, bits, target) : undefined;
  // llc gives a 128-bit integer several registers, and then cannot go on.
  const fits = isLegal(type, target) && (type.kind === 'vector' || bits <= 64);
  if (fits && known) return build.register(known);
  if (fits && named && named.bits === Math.max(32, bits)) return named;
  throw unmodelled(`the constraint '${code}' for ${type.text}`);
}

function copyInto(translation: Translation, register: Register, value: IrValue): void {
  const { build } = translation;
  const source = translation.registerOf(value);
  if (source.bits > register.bits || (source.bits < register.bits && !source.type!.isScalar)) {
    throw unmodelled(`a ${value.type.text} in a register of ${register.bits} bits`);
  }
  build.value(
    'COPY',
    register,
    source.bits < register.bits ? build.value('G_ANYEXT', scalar(register.bits), source) : source,
  );
}

function emitAssembly(translation: Translation, call: IrInstruction): void {
  const { build } = translation;
  const { text, marks, constraints } = call.callee as InlineAssembly;
  const [values, resultTypes] = [[...call.arguments], leavesOf(call.type).map(({ type }) => type)];
  const operands: Operand[] = [];
  const outputs: Register[] = [];
  let effects = marks.reduce(
    (all, mark) => all | EFFECTS[mark as keyof typeof EFFECTS],
    callHas(call, 'convergent') ? EFFECTS.convergent : 0,
  );

  for (const constraint of constraints ? constraints.split(',') : []) {
    const [, role, code] = /^(=&|=|~|)(?:\$(?=\{))?(.*)$/s.exec(constraint)!;
    if (role === '~') {
      const clobbered = namedRegister(code);
      if (code === '{memory}') effects |= EFFECTS.mayLoad | EFFECTS.mayStore;
      else if (!clobbered) throw unmodelled(`the constraint '${constraint}'`);
      else operands.push(descriptor(GROUP.clobber), def(clobbered, { isImplicit: true, isEarlyClobber: true }));
    } else if (role) {
      if (outputs.length >= resultTypes.length) throw unmodelled('more outputs than results');
      const [register, isEarlyClobber] = [registerFor(translation, code, resultTypes[outputs.length]), role === '=&'];
      operands.push(descriptor(isEarlyClobber ? GROUP.earlyDef : GROUP.def, register));
      operands.push(def(register, { isImplicit: !register.isVirtual, isEarlyClobber }));
      outputs.push(register);
    } else {
      const value = values.shift();
      if (!value || isAggregate(value.type)) throw unmodelled('inputs that do not match its arguments');
      const tied = /^\d+$/.test(code) ? outputs[Number(code)] : undefined;
      if (tied) {
        const register = tied.registerClass ? build.register(tied.registerClass) : translation.registerOf(value);
        if (tied.isVirtual) copyInto(translation, register, value);
        operands.push(descriptor(GROUP.use, undefined, Number(code)), use(register, { tiedTo: 2 * Number(code) + 3 }));
      } else if ((code === 'i' || code === 'n') && value.kind === 'integer') {
        if (code === 'i') effects |= EFFECTS.mayLoad;
        operands.push(descriptor(GROUP.immediate), immediate(value.type.bits === 1 ? -value.value : value.value));
      } else {
        const register = registerFor(translation, code, value.type);
        copyInto(translation, register, value);
        operands.push(descriptor(GROUP.use, register), use(register));
      }
    }
  }
  if (values.length > 0 || outputs.length < resultTypes.length)
    throw unmodelled('constraints that do not match its type');

  const place = call.attached('srcloc');
  if (place) operands.push({ kind: 'opaque', text: translation.metadataText(place) });
  if (callHas(call, 'strictfp')) operands.push(def(MODE, { isImplicit: true }));
  const symbol: Operand = { kind: 'symbol', name: spellName({ name: text, isNumbered: false }), offset: 0n };
  build.insert('INLINEASM', [symbol, immediate(effects), ...operands]);
  translation.registersOf(call).forEach((result, index) => {
    const output = outputs[index];
    if (result.bits === output.bits) build.value('COPY', result, output);
    else build.value('G_TRUNC', result, build.value('COPY', scalar(output.bits), output));
  });
}

export const INLINE_ASSEMBLY_RULES = inOrder([
  {
    id: 'translate.assembly',
    for: ['call'],
    takes: ({ callee }) => callee!.kind === 'assembly',
    emit: emitAssembly,
    why: ({ callee }) =>
      `The assembly goes through as text. Its values are copied to and from registers that fit its constraints, "${(callee as InlineAssembly).constraints}".`,
  },
]);
