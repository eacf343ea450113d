// What each of llc's passes is for, in a sentence. A row may name several passes, and those of other versions of LLVM.

const PURPOSES: Readonly<Record<string, string>> = {
  // On LLVM IR
  crash: 'The compiler stopped here. The code is the last that the log has.',
  start: 'The code as it stood before any pass ran.',
  'pre-isel-intrinsic-lowering':
    'Turns intrinsics that no selector takes, such as a long memcpy, into plain loops or calls.',
  'expand-ir-insts expand-fp expand-large-div-rem expand-large-fp-convert':
    'Spells out divisions, remainders and conversions that are too wide for the selector.',
  'amdgpu-remove-incompatible-functions': 'Drops functions that ask for features which this GPU lacks.',
  'amdgpu-printf-runtime-binding': 'Turns each printf into stores to a buffer that the host prints.',
  'amdgpu-lower-ctor-dtor': 'Makes kernels that run the global constructors and destructors.',
  'amdgpu-image-intrinsic-opt': 'Joins loads of several samples of one texel into a single load.',
  'amdgpu-uniform-intrinsic-combine': 'Drops cross-lane operations on values that every lane already shares.',
  'amdgpu-always-inline': 'Marks the functions that have to be inlined.',
  'always-inline AlwaysInlinerPass': 'Copies the bodies of functions marked always_inline into their callers.',
  InlinerPass: 'Copies the bodies of callees into their callers, where that seems to pay.',
  'amdgpu-export-kernel-runtime-handles amdgpu-lower-enqueued-block':
    'Lets the runtime find kernels that other kernels launch.',
  'amdgpu-lower-exec-sync': 'Gives named barriers their numbers.',
  'amdgpu-sw-lower-lds': 'Under the address sanitizer, moves LDS variables to global memory.',
  'amdgpu-lower-module-lds':
    "Packs each kernel's LDS variables together, which settles their addresses and total size.",
  'amdgpu-atomic-optimizer':
    'Has one lane do an atomic operation for the whole wave, where all lanes share the address.',
  'atomic-expand': 'Turns atomic operations that the GPU lacks into compare-and-swap loops.',
  'amdgpu-promote-alloca AMDGPUPromoteAllocaToVectorPass':
    'Moves private arrays out of scratch memory, into registers or LDS.',
  'sroa SROAPass PromotePass': 'Breaks local variables into scalars that need no memory.',
  'infer-address-spaces InferAddressSpacesPass':
    'Replaces flat pointers with global, LDS or private ones where it can tell which.',
  'separate-const-offset-from-gep':
    'Splits the constant part off an address, so that it can become an offset in the instruction.',
  slsr: 'Computes a value from a similar earlier one by an addition, in place of a multiplication.',
  'early-cse EarlyCSEPass gvn GVNPass':
    'Reuses a value that is already at hand instead of computing or loading it again.',
  'nary-reassociate ReassociatePass': 'Regroups sums and products, so that more of their parts can be shared.',
  'speculative-execution': 'Moves cheap instructions above the branch that guards them.',
  InstCombinePass: 'Rewrites small groups of instructions into simpler or more usual ones.',
  SimplifyCFGPass: 'Merges blocks, and removes branches or turns them into selects.',
  'LoopUnrollPass LoopFullUnrollPass': 'Repeats the body of a loop, which saves branches and often costs registers.',
  LoopRotatePass: "Moves a loop's test from its top to its bottom.",
  IndVarSimplifyPass: "Brings a loop's counters into one simple form.",
  SLPVectorizerPass: 'Joins like operations on neighbouring values into one on a vector.',
  'amdgpu-codegenprepare': 'Rewrites divisions, narrow arithmetic and wide phis into forms that suit the GPU.',
  'amdgpu-late-codegenprepare': 'Widens small uniform loads, and packs small vectors that live across blocks.',
  'amdgpu-attributor amdgpu-annotate-kernel-features AMDGPUAttributorPass':
    'Records which hidden inputs each function needs, so that the others take no registers.',
  'loop-simplify LoopSimplifyPass': 'Gives each loop one way in and one way back, as loop passes expect.',
  'lcssa LCSSAPass': "Routes values that leave a loop through phis at the loop's exits.",
  'verify lcssa-verification VerifierPass machineverifier': 'Checks that the code is well formed.',
  'licm LICMPass': 'Moves work that is the same in every round out of its loop.',
  'canon-freeze': "Moves freeze instructions off a loop's counters.",
  'loop-reduce': 'Replaces addresses that a loop computes afresh with ones that it steps along.',
  'mergeicmps expand-memcmp expandmemcmp': 'Chooses how runs of bytes are compared.',
  'lower-constant-intrinsics': 'Answers questions such as the size of an object with constants.',
  'unreachableblockelim unreachable-mbb-elimination': 'Removes blocks that no path reaches.',
  consthoist: 'Makes a costly constant once, for several users.',
  'scalarize-masked-mem-intrin': 'Turns masked vector loads and stores into a branch for each element.',
  'expand-reductions': 'Turns the sum, or other reduction, of a vector into steps on its elements.',
  'amdgpu-preload-kernel-arguments': 'Picks kernel arguments that arrive in SGPRs and need no load.',
  'amdgpu-lower-kernel-arguments': "Turns a kernel's arguments into loads from the argument segment.",
  codegenprepare:
    'Moves address arithmetic and comparisons beside their users, since the selector sees one block at a time.',
  'load-store-vectorizer': 'Joins loads or stores of neighbouring addresses into wider ones.',
  'amdgpu-lower-buffer-fat-pointers': 'Splits buffer pointers into a descriptor and an offset.',
  'amdgpu-lower-intrinsics': "Rewrites some intrinsics, such as barriers, to suit the GPU and the work-group's size.",
  lowerswitch: 'Turns each switch into a tree of branches.',
  flattencfg: 'Joins nested conditions into one, to save branches.',
  'sink machine-sink postra-machine-sink': 'Moves instructions down into the branch that needs their result.',
  'amdgpu-unify-divergent-exit-nodes':
    'Gives the function a single exit, where lanes could otherwise leave by different ones.',
  'fix-irreducible': 'Gives a single entry to loops that have several.',
  'unify-loop-exits': 'Gives a single exit block to loops that have several.',
  structurizecfg: 'Reshapes branches into nested ifs and loops, which a wave can run by masking lanes.',
  'amdgpu-annotate-uniform': 'Marks the branches and addresses that are the same in all lanes.',
  'si-annotate-control-flow': 'Marks where lanes part and meet again, for the code that will change EXEC.',
  'amdgpu-rewrite-undef-for-phi': 'Fills the undefined inputs of uniform phis, so that they can stay in SGPRs.',
  'DummyCGSCCPass barrier': 'Only settles the order in which other passes visit the functions.',

  // Selection
  'amdgpu-isel': "SelectionDAG: picks the GPU's instructions for the LLVM IR, a block at a time.",
  irtranslator: 'GlobalISel: turns LLVM IR into generic machine instructions.',
  'amdgpu-prelegalizer-combiner amdgpu-postlegalizer-combiner amdgpu-regbank-combiner':
    'Rewrites small groups of generic instructions into cheaper ones.',
  localizer: 'Moves or repeats constants beside their users, to shorten their lives.',
  legalizer: 'Splits, widens or expands operations until the GPU can do each of them.',
  'amdgpu-global-isel-divergence-lowering si-i1-copies':
    'Turns booleans that differ between lanes into lane masks, merged where paths meet.',
  'regbankselect amdgpu-regbankselect': 'Decides for each value whether it lives in SGPRs, in VGPRs or in a lane mask.',
  'amdgpu-regbanklegalize': 'Rewrites operations that cannot be done on the banks that their values were given.',
  'instruction-select': "Picks the GPU's instructions for the generic ones.",
  'si-fix-sgpr-copies': 'Moves scalar instructions to the vector unit where their inputs turn out to be in VGPRs.',
  'finalize-isel': 'Expands the stand-ins that the selector left for longer sequences, such as 64-bit additions.',

  // In SSA form
  'early-tailduplication tailduplication': 'Copies short blocks into those that jump to them, to save the jump.',
  'opt-phis': 'Removes phis that only pass one value round, or that nothing uses.',
  'stack-coloring': 'Lets local variables whose lives do not overlap share scratch memory.',
  localstackalloc: 'Lays local variables out early, so that distant ones can share a base register.',
  'dead-mi-elimination': 'Removes instructions whose results nothing reads.',
  'early-machinelicm machinelicm':
    'Moves instructions that give the same result in every round out of their loop, which keeps the results live throughout.',
  'machine-cse': 'Reuses an earlier result instead of computing it again.',
  'peephole-opt': 'Shortens chains of copies, and folds constants and comparisons into their neighbours.',
  'si-fold-operands': 'Puts constants, and the sources of copies, straight into the instructions that use them.',
  'gcn-dpp-combine': 'Folds a move between lanes into the instruction that uses it.',
  'si-load-store-opt': 'Joins loads or stores of nearby addresses into one instruction, which needs a wider register.',
  'si-peephole-sdwa': 'Folds the shifts and masks that pick a byte or a half into the instruction that uses it.',
  'si-shrink-instructions': 'Switches instructions to shorter encodings where their operands allow it.',
  'reg-usage-propagation': 'Tells each call which registers its callee really overwrites.',
  'amdgpu-prepare-agpr-alloc': 'Lets constants be made in either VGPRs or AGPRs, as the allocator prefers.',
  'detect-dead-lanes': 'Marks the parts of wide registers that are never written or never read.',
  'init-undef processimpdefs': 'Settles how the allocator treats inputs that have no defined value.',
  livevars: 'Marks the last use of each value, and results that have none.',
  'si-opt-vgpr-liverange': 'Ends the life of a VGPR early where only the other side of a divergent branch kept it.',

  // Allocation
  'phi-node-elimination': 'Replaces each phi with copies in the blocks that lead to it.',
  'si-lower-control-flow': 'Turns the marks of divergent ifs and loops into instructions that change EXEC.',
  twoaddressinstruction:
    'Adds a copy where a result must overwrite an input, and builds tuples by copies to their parts.',
  'register-coalescer simple-register-coalescing': 'Gives both sides of a copy one register, so that the copy can go.',
  'rename-independent-subregs': 'Splits a wide register whose parts have nothing to do with each other.',
  'rewrite-partial-reg-uses': 'Narrows wide registers of which only a part is used.',
  'machine-scheduler':
    'Reorders instructions, weighing the registers that are live at once against the time spent waiting for memory.',
  'amdgpu-pre-ra-optimizations': 'Joins the halves of 64-bit constants and steers copies, to ease allocation.',
  'si-wqm': 'Turns helper lanes on around instructions that need whole quads or the whole wave.',
  'si-optimize-exec-masking-pre-ra si-optimize-exec-masking':
    'Shortens the sequences that save, change and restore EXEC.',
  'si-form-memory-clauses':
    "Keeps the addresses of a run of loads live to the run's end, so that the run can be replayed after a page fault.",
  'amdgpu-pre-ra-long-branch-reg': 'Sets SGPRs aside if a branch may be too far for a short jump.',
  greedy:
    'Chooses registers, and splits or spills the values that do not fit. It runs for SGPRs first and for VGPRs last; the choices show after the next rewriter.',
  regallocfast: 'Chooses registers quickly, and spills whatever lives beyond its block.',
  virtregrewriter: 'Writes the chosen registers into the code, and drops copies from a register to itself.',
  'stack-slot-coloring': 'Lets spilled values whose lives do not overlap share a slot.',
  'si-lower-sgpr-spills': 'Keeps spilled SGPRs in the lanes of a VGPR, and not in memory.',
  'si-pre-allocate-wwm-regs amdgpu-reserve-wwm-regs': 'Sets VGPRs aside for values that use their inactive lanes too.',
  'si-lower-wwm-copies': 'Turns all lanes on around copies that must include the inactive ones.',
  'amdgpu-nsa-reassign': "Moves an image instruction's addresses into neighbouring VGPRs, for a shorter encoding.",
  'amdgpu-rewrite-agpr-copy-mfma': 'Lets matrix instructions work in AGPRs where that saves copies.',
  'amdgpu-mark-last-scratch-load': 'Marks the last reload from each slot, so that the cache need not keep it.',

  // After allocation
  'machine-cp': 'Reads values from where a copy took them, and drops the copies that this leaves idle.',
  'si-fix-vgpr-copies': 'Records that copies of VGPRs depend on EXEC.',
  'shrink-wrap': 'Looks for a later place to save registers than the entry.',
  prologepilog: 'Lays out scratch memory, adds the code for entry and exit, and turns spills into real instructions.',
  'machine-latecleanup': 'Removes instructions that put a constant in a register which already holds it.',
  'branch-folder': 'Merges blocks that end alike, and removes needless branches and empty blocks.',
  postrapseudos: 'Turns copies and other stand-ins into real moves.',
  'si-post-ra-bundler': 'Ties runs of memory instructions together, so that the last scheduler leaves them so.',
  'postmisched post-RA-sched': 'Reorders instructions once more to hide delays, with their registers fixed.',
  'block-placement': 'Orders the blocks so that likely paths need no jump.',
  'gcn-create-vopd': 'Pairs vector instructions that the GPU can issue together.',
  'si-memory-legalizer': 'Adds the waits and cache controls that atomics, fences and volatile accesses need.',
  'si-insert-waitcnts': 'Adds a wait wherever an instruction needs a memory access that may be unfinished.',
  'si-mode-register': 'Changes the rounding mode around instructions that need another.',
  'si-insert-hard-clauses': 'Marks runs of memory instructions that the GPU is to issue without a break.',
  'si-late-branch-lowering': 'Turns early exits and returns into real instructions.',
  'si-pre-emit-peephole': 'Makes last small savings, such as dropping a branch over a few masked instructions.',
  'post-RA-hazard-rec amdgpu-wait-sgpr-hazards':
    'Adds pauses where the hardware would otherwise use a result too soon.',
  'amdgpu-lower-vgpr-encoding': 'Adds the mode switches that reach VGPRs above the first 256.',
  'amdgpu-insert-delay-alu':
    'Tells the GPU how long an instruction will wait for its inputs, so that another wave can run.',
  'release-vgprs': "Hands a wave's VGPRs back while its last stores finish.",
  'branch-relaxation': 'Replaces branches that cannot reach their target with long jumps.',
  RegUsageInfoCollector: 'Records which registers the function overwrites, for its callers.',
  'amdgpu-preload-kern-arg-prolog': 'Adds an entry that loads the arguments, for firmware that does not preload them.',
  'livedebugvalues livedebugvars removeredundantdebugvalues':
    "Keeps track of where the source's variables are, for debuggers.",
  'slotindexes liveintervals livestacks virtregmap liveregmatrix': 'Gathers facts about the code for later passes.',
};

const BY_PASS = new Map(
  Object.entries(PURPOSES).flatMap(([names, purpose]) => names.split(' ').map((name) => [name, purpose] as const)),
);

export function purposeOf(pass: string): string {
  return BY_PASS.get(pass) ?? 'MIRscope has no description of this pass.';
}
