// What the words of LLVM IR mean. Where a generic opcode does the same, its entry serves.
import { byName, describeGenericOpcode } from './generic-opcodes.ts';

const OPCODES = byName({
  ret: 'Leaves the function, with its result if it has one.',
  br: 'Jumps to a block. With a condition: to the first block if it holds, and otherwise to the second. Lanes may disagree.',
  switch: 'Jumps to the block that is listed for the value, or to the first block if none is.',
  unreachable: 'Promises that control never gets here.',
  'indirectbr callbr': 'Jumps to one of the listed blocks, chosen at run time.',
  'invoke resume catchswitch catchret cleanupret': 'Part of exception handling, which AMD GPUs do not have.',
  call: 'Calls a function, or an intrinsic if the name starts with llvm.',
  getelementptr: 'Computes the address of an element or a field from a pointer and indices. It reads no memory.',
  alloca: 'Reserves private memory on the stack, for each lane, and gives its address.',
  load: 'Reads a value of this type from the address.',
  store: 'Writes the first operand to the address in the second.',
  cmpxchg: 'Writes memory only if it holds the expected value. Gives the old value, and whether it wrote.',
  atomicrmw: 'Applies an operation to memory as one step, and gives the old value.',
  select: 'Gives the second operand if the first is true, and otherwise the third.',
  extractvalue: 'Reads one member of a struct or an array.',
  insertvalue: 'Gives the struct or array with one member replaced.',
  frem: 'The remainder of a division of floats, with the sign of the first.',
  ptrtoaddr: 'Gives the address in a pointer as an integer.',
});

const GENERIC_TWINS = byName({
  extractelement: 'EXTRACT_VECTOR_ELT',
  insertelement: 'INSERT_VECTOR_ELT',
  shufflevector: 'SHUFFLE_VECTOR',
  addrspacecast: 'ADDRSPACE_CAST',
});

export function describeIrOpcode(opcode: string): string | undefined {
  return OPCODES.get(opcode) ?? describeGenericOpcode(`G_${GENERIC_TWINS.get(opcode) ?? opcode.toUpperCase()}`);
}

const INTRINSICS = byName({
  'llvm.fmuladd': 'Computes a * b + c. The compiler may round once or twice, whichever is faster.',
  'llvm.memcpy': 'Copies bytes between places that do not partly overlap.',
  'llvm.memmove': 'Copies bytes between places that may overlap.',
  'llvm.memset': 'Fills memory with one byte.',
  'llvm.assume': 'Emits no code. It promises that the condition holds.',
  'llvm.lifetime.start llvm.lifetime.end': 'Emits no code. It marks where a stack object is in use.',
  'llvm.amdgcn.workitem.id.y llvm.amdgcn.workitem.id.z': "This lane's place in its work-group, along one axis.",
  'llvm.amdgcn.workgroup.id.y llvm.amdgcn.workgroup.id.z': "The work-group's place in the grid, along one axis.",
  'llvm.amdgcn.kernarg.segment.ptr': "The address of the kernel's arguments, in constant memory.",
  'llvm.amdgcn.implicitarg.ptr': "The address of the arguments that the runtime adds after the kernel's own.",
  'llvm.amdgcn.dispatch.ptr': 'The address of the packet that launched the kernel, with the sizes of its grid.',
});

/** Intrinsics that do what a generic opcode does, by the word after `llvm.`. */
const INTRINSIC_TWINS = byName({
  'fma fabs abs smin smax umin umax ctpop ctlz cttz bswap bitreverse fshl fshr ptrmask': 'G_',
  'sqrt floor ceil copysign canonicalize minnum maxnum': 'G_F',
  trunc: 'G_INTRINSIC_',
});

/** By its name without type suffixes. */
export function describeIntrinsic(name: string): string | undefined {
  const word = name.slice('llvm.'.length);
  const prefix = INTRINSIC_TWINS.get(word);
  return INTRINSICS.get(name) ?? describeGenericOpcode(prefix ? prefix + word.toUpperCase() : name);
}

export const IR_WORDS = byName({
  define: 'Starts a function that has a body.',
  declare: 'Names a function whose body is elsewhere, or an intrinsic.',
  amdgpu_kernel: 'A kernel: the host launches it, and its arguments come from memory, the same for all lanes.',
  'amdgpu_ps amdgpu_vs amdgpu_gs amdgpu_cs amdgpu_hs amdgpu_ls amdgpu_es':
    'A shader: its inreg arguments come in SGPRs, and the others in VGPRs.',
  inreg: 'Asks for the argument to be passed in SGPRs, so that it is the same for all lanes.',
  ptr: 'A pointer. With no addrspace after it, it is a flat one.',
  half: 'A float of 16 bits.',
  bfloat: 'A float of 16 bits, with the range of a 32-bit one.',
  float: 'A float of 32 bits.',
  double: 'A float of 64 bits.',
  poison: 'The result of a broken promise. Most operations on it give poison, and branching on it is undefined.',
  undef: 'Any value at all, and perhaps another at each use.',
  zeroinitializer: 'A value whose bits are all zero.',
  noundef: 'The value is neither undef nor poison.',
  noalias: 'While the function runs, memory that is written and is reached by this pointer is reached by no other.',
  fast: 'Allows every shortcut with floats: reassoc, nnan, ninf, nsz, arcp, contract and afn.',
  syncscope: 'Names the threads for which the ordering holds.',
  '!dbg': 'The place in the source file that this came from.',
  '!amdgpu.uniform': 'The address, or the condition of the branch, is the same for all lanes.',
  '!amdgpu.noclobber': 'Nothing has written this memory since the kernel began, so a scalar load is safe.',
  '!invariant.load': 'The memory does not change while it can be read.',
  '#dbg_value': 'Tells a debugger the value of a variable from here on. It becomes no code.',
  '#dbg_declare': 'Tells a debugger the address of a variable. It becomes no code.',
});
