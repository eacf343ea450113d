import type { IrGlobal } from '../ir/global.ts';
import type { IrInstruction } from '../ir/instruction.ts';
import type { IrModule } from '../ir/module.ts';
import type { IrArgument } from '../ir/values.ts';
import type { PhysicalRegister } from './registers.ts';

export interface FunctionProperties {
  legalized: boolean;
  regBankSelected: boolean;
  selected: boolean;
  failedISel: boolean;
  tracksRegLiveness: boolean;
  isSSA: boolean;
  noPhis: boolean;
  noVRegs: boolean;
}

export interface FloatMode {
  readonly ieee: boolean;
  readonly dx10Clamp: boolean;
  readonly fp32InputDenormals: boolean;
  readonly fp32OutputDenormals: boolean;
  readonly fp64Fp16InputDenormals: boolean;
  readonly fp64Fp16OutputDenormals: boolean;
}

export interface ArgumentLocation {
  readonly register?: PhysicalRegister;
  readonly offset?: number;
  readonly mask?: number;
}

/** The parts of `machineFunctionInfo` that passes read, with llc's defaults filled in. */
export interface MachineInfo {
  readonly isEntryFunction: boolean;
  readonly mode: FloatMode;
  /** The mode for 32 bits is known only at run time. MIR cannot say so, and llc forgets it when it reads MIR. */
  readonly hasDynamicDenormals?: boolean;
  /** Undefined stands for llc's placeholders `$private_rsrc_reg`, `$fp_reg` and `$sp_reg`. */
  readonly scratchRSrcReg?: PhysicalRegister;
  readonly frameOffsetReg?: PhysicalRegister;
  readonly stackPtrOffsetReg?: PhysicalRegister;
  readonly vgprForAGPRCopy?: PhysicalRegister;
  /** By the keys of `argumentInfo`, such as `queuePtr`. */
  readonly arguments: Readonly<Record<string, ArgumentLocation>>;
  readonly explicitKernArgSize: number;
  readonly ldsSize: number;
  readonly highBitsOf32BitAddress: number;
}

export const DEFAULT_MACHINE_INFO: MachineInfo = {
  isEntryFunction: false,
  mode: {
    ieee: true,
    dx10Clamp: true,
    fp32InputDenormals: true,
    fp32OutputDenormals: true,
    fp64Fp16InputDenormals: true,
    fp64Fp16OutputDenormals: true,
  },
  arguments: {},
  explicitKernArgSize: 0,
  ldsSize: 0,
  highBitsOf32BitAddress: 0,
};

/** To LLVM a function flushes denormals only if it flushes both inputs and results. */
export function flushesDenormalsOf({ mode }: MachineInfo, bits: number): boolean {
  return bits === 32
    ? !mode.fp32InputDenormals && !mode.fp32OutputDenormals
    : !mode.fp64Fp16InputDenormals && !mode.fp64Fp16OutputDenormals;
}

/** What passes need to know of an LLVM IR value that a memory operand or a global operand names. */
export interface IrValue {
  readonly kind: 'argument' | 'instruction' | 'global';
  readonly addressSpace: number | undefined;
  /** An argument marked `inreg`. */
  readonly isInRegister: boolean;
  /** An instruction with `!amdgpu.uniform`. */
  readonly isMarkedUniform: boolean;
  readonly global?: IrGlobal;
  readonly local?: IrArgument | IrInstruction;
}

/** What the embedded LLVM IR module says of a function. */
export interface IrFunction {
  /** `amdgpu_kernel`, `amdgpu_ps` and so on; `ccc` by default. */
  readonly callingConvention: string;
  /** String and keyword attributes, unquoted. A keyword's value is ''. */
  readonly attributes: ReadonlyMap<string, string>;
  /** By their spelling in MIR: `%ir.ptr`, `%ir.13`, `@table`. */
  readonly values: ReadonlyMap<string, IrValue>;
  /** These two are absent where the text has no module. */
  readonly module?: IrModule;
  readonly symbol?: IrGlobal;
}

export const DEFAULT_IR_FUNCTION: IrFunction = {
  callingConvention: 'ccc',
  attributes: new Map(),
  values: new Map(),
};
