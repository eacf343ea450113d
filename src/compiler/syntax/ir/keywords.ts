// The words of LLVM IR that stand in lists.
const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

export const LINKAGES = words(`
  private internal available_externally linkonce linkonce_odr weak weak_odr common appending extern_weak external`);

export const GLOBAL_MARKS = words(`
  dso_local dso_preemptable default hidden protected dllimport dllexport thread_local unnamed_addr local_unnamed_addr`);

export const TYPE_ATTRIBUTES = words('byval byref sret inalloca preallocated elementtype');

export const NUMBER_ATTRIBUTES = words('align alignstack dereferenceable dereferenceable_or_null');

/** With those that LLVM 15 and 19 write, and that LLVM 22 still reads. */
export const ATTRIBUTES = words(`
  ${[...TYPE_ATTRIBUTES, ...NUMBER_ATTRIBUTES].join(' ')}
  allocalign allockind allocptr allocsize alwaysinline argmemonly builtin captures cold convergent coro_elide_safe
  coro_only_destroy_when_complete dead_on_return dead_on_unwind disable_sanitizer_instrumentation fn_ret_thunk_extern
  hot hybrid_patchable immarg inaccessiblemem_or_argmemonly inaccessiblememonly initializes inlinehint inreg jumptable
  memory minsize mustprogress naked nest noalias nobuiltin nocallback nocapture nocf_check nocreateundeforpoison
  nodivergencesource noduplicate noext nofpclass nofree noimplicitfloat noinline nomerge nonlazybind nonnull noprofile
  norecurse noredzone noreturn nosanitize_bounds nosanitize_coverage nosync noundef nounwind null_pointer_is_valid
  optdebug optforfuzzing optnone optsize presplitcoroutine range readnone readonly returned returns_twice safestack
  sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_numerical_stability
  sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type shadowcallstack signext skipprofile
  speculatable speculative_load_hardening ssp sspreq sspstrong strictfp swiftasync swifterror swiftself uwtable
  vscale_range willreturn writable writeonly zeroext`);

/** The calling conventions that matter on AMD GPUs, by the N of `cc N`. */
export const NUMBERED_CONVENTIONS: Readonly<Record<number, string>> = {
  0: 'ccc',
  8: 'fastcc',
  9: 'coldcc',
  75: 'spir_func',
  76: 'spir_kernel',
  87: 'amdgpu_vs',
  88: 'amdgpu_gs',
  89: 'amdgpu_ps',
  90: 'amdgpu_cs',
  91: 'amdgpu_kernel',
  93: 'amdgpu_hs',
  95: 'amdgpu_ls',
  96: 'amdgpu_es',
  100: 'amdgpu_gfx',
  104: 'amdgpu_cs_chain',
  105: 'amdgpu_cs_chain_preserve',
  124: 'amdgpu_gfx_whole_wave',
};

export const CONVENTIONS = words(`
  ${Object.values(NUMBERED_CONVENTIONS).join(' ')}
  anyregcc cxx_fast_tlscc ghccc preserve_allcc preserve_mostcc preserve_nonecc ptx_device ptx_kernel swiftcc swifttailcc
  tailcc win64cc x86_64_sysvcc x86_fastcallcc x86_regcallcc x86_stdcallcc x86_thiscallcc x86_vectorcallcc`);

export const INTEGER_PREDICATES = words('eq ne sgt sge slt sle ugt uge ult ule');

export const FLOAT_PREDICATES = words('false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true');

export const ORDERINGS = words('unordered monotonic acquire release acq_rel seq_cst');

export const ATOMIC_UPDATES = words(`
  xchg add sub and nand or xor max min umax umin fadd fsub fmax fmin fmaximum fminimum uinc_wrap udec_wrap usub_cond
  usub_sat`);
