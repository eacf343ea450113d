// The JSON that dump.cpp prints. Classes are referred to by position, and -1 stands for none.

export interface DumpedOperand {
  readonly name: number;
  readonly type: number;
  readonly classes: readonly number[];
  readonly tiedTo: number;
  readonly isEarlyClobber: boolean;
}

export interface DumpedOpcode {
  readonly name: string;
  readonly defCount: number;
  readonly operands: readonly DumpedOperand[];
  readonly implicitDefs: readonly string[];
  readonly implicitUses: readonly string[];
  readonly traits: readonly string[];
  readonly targetFlags: string;
}

export interface DumpedClass {
  readonly name: string;
  readonly bits: number;
  readonly isAllocatable: boolean;
  readonly isBase: boolean;
  readonly targetFlags: number;
  readonly members: readonly string[];
  readonly subclasses: readonly number[];
  readonly withSubRegister: readonly number[];
  readonly ofSubRegister: readonly number[];
}

export interface DumpedGpu {
  readonly name: string;
  readonly canonical: string;
  readonly features: readonly string[];
  /** A 0 or a 1 for each opcode. */
  readonly encodable: string;
}

export interface Dump {
  readonly features: readonly { name: string; implies: readonly string[] }[];
  readonly gpus: readonly DumpedGpu[];
  readonly opcodes: readonly DumpedOpcode[];
  readonly classes: readonly DumpedClass[];
  readonly subRegisterIndices: readonly string[];
  readonly intrinsics: readonly ({
    name: string;
    immediateArguments: readonly number[];
    signature: string;
    attributes: string;
    resultAlignment: number;
  } & Record<string, unknown>)[];
}
