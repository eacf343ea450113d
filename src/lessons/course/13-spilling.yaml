mirscopeLesson: 2
id: spilling
title: Scheduling, budgets and spilling
summary: 'Two ways to need fewer registers: change the order, or park values in memory.'
minutes: 25
steps:
  - id: schedule
    title: The same work in another order
    text: |
      This function loads four rows of 8 floats, and only then adds them up. At the peak all 32 values are live.

      The **scheduler** may put the instructions of a block in any order that keeps their **dependences**: a value is
      made before it is used, and memory is read and written as the program says. MIRscope's own, **Schedule**, looks for
      the order that fits the most waves.

      The crossing ribbons are loads that now wait until they are needed. The peak falls from 32 VGPRs to within the
      24 that allow 10 waves. [Ask why](#fold=source,diagrams) of any instruction that has moved.
    source: |
      define <8 x float> @sum(ptr addrspace(1) %p) {
        %q = getelementptr i8, ptr addrspace(1) %p, i64 32
        %r = getelementptr i8, ptr addrspace(1) %p, i64 64
        %s = getelementptr i8, ptr addrspace(1) %p, i64 96
        %a = load <8 x float>, ptr addrspace(1) %p
        %b = load <8 x float>, ptr addrspace(1) %q
        %c = load <8 x float>, ptr addrspace(1) %r
        %d = load <8 x float>, ptr addrspace(1) %s
        %ab = fadd <8 x float> %a, %b
        %abc = fadd <8 x float> %ab, %c
        %sum = fadd <8 x float> %abc, %d
        ret <8 x float> %sum
      }
    view: { optimize: on, stage: schedule, panes: [instructions, diagrams] }

  - id: alias
    title: Tell it what you know
    text: |
      In lesson 7 you won waves for this copy by storing `%a` before loading `%b`. Here it is in LLVM IR, and Schedule
      moves nothing. If `%out` pointed into the row that `%b` comes from, that order would give another result.

      It never does, but the compiler must be told. C's word for that is `restrict`, and LLVM's is `noalias`, between an
      argument's type and its name. Get to 10 waves without moving a line.
    source: &copy |
      define void @copy(
          ptr addrspace(1) %in,
          ptr addrspace(1) %out) {
        %in2 = getelementptr i8,
          ptr addrspace(1) %in, i64 64
        %out2 = getelementptr i8,
          ptr addrspace(1) %out, i64 64
        %a = load <16 x i32>, ptr addrspace(1) %in
        %b = load <16 x i32>, ptr addrspace(1) %in2
        store <16 x i32> %a, ptr addrspace(1) %out
        store <16 x i32> %b, ptr addrspace(1) %out2
        ret void
      }
    view: { optimize: on, stage: allocate, panes: [source, diagrams] }
    exercise:
      sameResultsAs: solution
      trials: 2
      checks:
        - { count: vgprs, atLeast: 32, after: select, goal: Both rows are still live at once after Select }
        - { count: waves, atLeast: 10, after: allocate }
      hints:
        - '`ptr addrspace(1) noalias %in` promises that what is read through `%in` is written through no other pointer.'
      solution: |
        define void @copy(
            ptr addrspace(1) noalias %in,
            ptr addrspace(1) noalias %out) {
          %in2 = getelementptr i8,
            ptr addrspace(1) %in, i64 64
          %out2 = getelementptr i8,
            ptr addrspace(1) %out, i64 64
          %a = load <16 x i32>, ptr addrspace(1) %in
          %b = load <16 x i32>, ptr addrspace(1) %in2
          store <16 x i32> %a, ptr addrspace(1) %out
          store <16 x i32> %b, ptr addrspace(1) %out2
          ret void
        }
      explanation: |
        [Schedule](#stage=schedule&fold=source,why) has now done your work of lesson 7. Nothing checks the promise: break
        it, and the program is wrong.

  - id: budget
    title: A budget
    text: |
      Without that promise the copy gets 7 waves. You can still insist on more, by giving the allocator a **budget**. In
      real code that is the attribute `amdgpu-waves-per-eu`, or the size of a work-group.

      Here the budget is 24 VGPRs, for 10 waves. What does not fit is **spilled**: stored in **scratch** memory, of which
      each lane has its own, and **reloaded** before its next use. The list marks those S and R. It takes 3 of each.

      Drag the budget up, and watch the spills go and the waves with them. Scratch is as slow as any memory, so more
      waves do not always mean more speed.
    source: *copy
    view: { optimize: on, vgprs: 24, stage: allocate, show: SI_SPILL_V128_SAVE, panes: [instructions, diagrams] }

  - id: victim
    title: Which value goes?
    text: |
      This loop stirs `x` eight times with `%gain` and `%step`, and afterwards subtracts `a * b`. A `G_PHI` takes its
      first value on the way in, and its second on each later trip.

      In the loop 8 VGPRs are live, and the budget is 7.
    source: &stir |
      name: stir
      tracksRegLiveness: true
      body: |
        bb.0:
          liveins: $vgpr0, $vgpr1, $vgpr2, $vgpr3, $vgpr4
          %seed:_(s32) = COPY $vgpr0
          %gain:_(s32) = COPY $vgpr1
          %step:_(s32) = COPY $vgpr2
          %a:_(s32) = COPY $vgpr3
          %b:_(s32) = COPY $vgpr4
          %zero:_(s32) = G_CONSTANT i32 0

        bb.1:
          %x:_(s32) = G_PHI %seed, %bb.0, %next, %bb.1
          %i:_(s32) = G_PHI %zero, %bb.0, %j, %bb.1
          %t:_(s32) = G_MUL %x, %gain
          %u:_(s32) = G_SUB %x, %step
          %w:_(s32) = G_MUL %t, %u
          %next:_(s32) = G_XOR %w, %x
          %one:_(s32) = G_CONSTANT i32 1
          %j:_(s32) = G_ADD %i, %one
          %eight:_(s32) = G_CONSTANT i32 8
          %more:_(s1) = G_ICMP intpred(ult), %j, %eight
          G_BRCOND %more, %bb.1

        bb.2:
          %bias:_(s32) = G_MUL %a, %b
          %y:_(s32) = G_SUB %next, %bias
          $vgpr0 = COPY %y
          SI_RETURN implicit $vgpr0
    view: { optimize: on, vgprs: 7, stage: input, panes: [source, instructions] }
    predict:
      question: Which value will the allocator spill?
      choices:
        - '`%u`, which is needed only for a moment'
        - '`%gain` or `%step`, which never change'
        - '`%a` or `%b`, which the loop does not use'
      answer: 3
      explanation: |
        One store before the loop and one load after it free a register for the whole of it. `%gain` would need a reload
        on every trip. And spilling `%u` would free nothing, as it needs a register to be made in and to be read from.

        Allocators weigh the cost of each spill by the depth of its loop. **Why** has the figures.
      reveal: { stage: allocate, sel: register.%a, show: SI_SPILL_V32_SAVE, panes: [why, instructions] }

  - id: no-spill
    title: Fit the budget
    text: |
      The same function, and the same budget of 7. Schedule cannot help, as it never moves an instruction to another
      block. You can.

      Get the same result with no spill.
    source: *stir
    view: { optimize: on, vgprs: 7, stage: allocate, panes: [source, diagrams] }
    exercise:
      checks:
        - { count: spills, atMost: 0, after: allocate }
        - { count: vgprs, atMost: 7, after: allocate }
      hints:
        - Two values wait through the loop. What are they waiting for?
        - Multiply `%a` and `%b` in `bb.0`.
      solution: |
        name: stir
        tracksRegLiveness: true
        body: |
          bb.0:
            liveins: $vgpr0, $vgpr1, $vgpr2, $vgpr3, $vgpr4
            %seed:_(s32) = COPY $vgpr0
            %gain:_(s32) = COPY $vgpr1
            %step:_(s32) = COPY $vgpr2
            %a:_(s32) = COPY $vgpr3
            %b:_(s32) = COPY $vgpr4
            %bias:_(s32) = G_MUL %a, %b
            %zero:_(s32) = G_CONSTANT i32 0

          bb.1:
            %x:_(s32) = G_PHI %seed, %bb.0, %next, %bb.1
            %i:_(s32) = G_PHI %zero, %bb.0, %j, %bb.1
            %t:_(s32) = G_MUL %x, %gain
            %u:_(s32) = G_SUB %x, %step
            %w:_(s32) = G_MUL %t, %u
            %next:_(s32) = G_XOR %w, %x
            %one:_(s32) = G_CONSTANT i32 1
            %j:_(s32) = G_ADD %i, %one
            %eight:_(s32) = G_CONSTANT i32 8
            %more:_(s1) = G_ICMP intpred(ult), %j, %eight
            G_BRCOND %more, %bb.1

          bb.2:
            %y:_(s32) = G_SUB %next, %bias
            $vgpr0 = COPY %y
            SI_RETURN implicit $vgpr0
      explanation: |
        Now one value waits in place of two. Work that makes fewer values than it uses is best done early, and work that
        makes more, such as a load, late.
