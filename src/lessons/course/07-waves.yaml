mirscopeLesson: 2
id: waves
title: Tuples, alignment and waves
summary: Why a GPU compiler counts every register, and how to use fewer.
minutes: 20
steps:
  - id: tuples
    title: Registers in a row
    text: |
      A register has 32 bits. A wider value takes a **tuple** of consecutive registers: a pointer two, and a `<4 x s32>`
      four. MIR spells one `$sgpr4_sgpr5_sgpr6_sgpr7`, and the lists shorten that to `s[4:7]`.

      In the register diagram, each bar is a value. It is as wide as its tuple, and it runs down the page from the
      instruction that defines it to its last use.

      Tuples cannot start just anywhere. An SGPR pair starts at an even register, and a wider SGPR tuple at a multiple
      of four.

      Here `%p` is in `s[0:1]` and `%n` in `s2`. Both are still needed after the load.
    source: |
      name: load_row
      body: |
        bb.0:
          liveins: $sgpr0_sgpr1, $sgpr2
          %p:_(p4) = COPY $sgpr0_sgpr1
          %n:_(s32) = COPY $sgpr2
          %row:_(<4 x s32>) = G_LOAD %p :: (load (<4 x s32>) from `ptr addrspace(4) poison`, addrspace 4)
          S_ENDPGM 0, implicit %p, implicit %n, implicit %row
    view: { stage: select, panes: [source, instructions, diagrams] }
    predict:
      question: Where will `%row` go?
      choices: ['`s[0:3]`', '`s[3:6]`', '`s[4:7]`']
      answer: 3
      explanation: |
        `s3` is free, but 3 is not a multiple of four, so it is left as a hole. Seven registers are **live**, and eight
        are **allocated**. The hardware charges for those allocated, holes and all.
      reveal: { stage: allocate }

  - id: pack
    title: Be the allocator
    text: |
      This code already has physical registers, carelessly chosen: its four loads bring in 8 dwords, and spread them
      over 13 SGPRs. The last four instructions combine them into `s[0:1]`.

      Choose the registers again, so that 8 are enough. You may reorder the loads. A load may overwrite its own pointer.
    source: |
      name: pack
      tracksRegLiveness: true
      body: |
        bb.0:
          liveins: $sgpr0_sgpr1
          $sgpr2 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0, 0
          $sgpr4_sgpr5 = S_LOAD_DWORDX2_IMM $sgpr0_sgpr1, 16, 0
          $sgpr8_sgpr9_sgpr10_sgpr11 = S_LOAD_DWORDX4_IMM $sgpr0_sgpr1, 32, 0
          $sgpr12 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 64, 0
          $sgpr0_sgpr1 = S_XOR_B64 $sgpr4_sgpr5, $sgpr8_sgpr9, implicit-def $scc
          $sgpr0_sgpr1 = S_XOR_B64 $sgpr0_sgpr1, $sgpr10_sgpr11, implicit-def $scc
          $sgpr0 = S_MUL_I32 $sgpr0, $sgpr2
          $sgpr1 = S_MUL_I32 $sgpr1, $sgpr12
          S_ENDPGM 0, implicit $sgpr0_sgpr1
    view: { stage: input, panes: [source, diagrams] }
    exercise:
      checks:
        - { count: sgprs, atMost: 8, after: input }
      hints:
        - Place the most awkward value first. The four-dword load can only go in `s[0:3]` or `s[4:7]`.
        - The two single dwords can share `s[2:3]`. That leaves `s[0:1]` for the pair, if it is loaded last.
      solution: |
        name: pack
        tracksRegLiveness: true
        body: |
          bb.0:
            liveins: $sgpr0_sgpr1
            $sgpr2 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0, 0
            $sgpr4_sgpr5_sgpr6_sgpr7 = S_LOAD_DWORDX4_IMM $sgpr0_sgpr1, 32, 0
            $sgpr3 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 64, 0
            $sgpr0_sgpr1 = S_LOAD_DWORDX2_IMM $sgpr0_sgpr1, 16, 0
            $sgpr0_sgpr1 = S_XOR_B64 $sgpr0_sgpr1, $sgpr4_sgpr5, implicit-def $scc
            $sgpr0_sgpr1 = S_XOR_B64 $sgpr0_sgpr1, $sgpr6_sgpr7, implicit-def $scc
            $sgpr0 = S_MUL_I32 $sgpr0, $sgpr2
            $sgpr1 = S_MUL_I32 $sgpr1, $sgpr3
            S_ENDPGM 0, implicit $sgpr0_sgpr1
      explanation: Wide tuples first, and single registers in the gaps. It is how you would pack a suitcase.

  - id: occupancy
    title: Why every register counts
    text: |
      A load from memory takes hundreds of cycles. A GPU hides that by keeping several waves on each **SIMD**, its
      vector unit, and running another while one waits. The number of waves is called **occupancy**.

      Switching costs nothing, because each wave keeps its registers all the while. So the waves must share them. A
      gfx900 SIMD has 256 VGPRs, hands them out in blocks of 4, and holds at most 10 waves.

      This function copies 128 bytes for each lane, and is allocated 38 VGPRs.
    source: &copy |
      name: copy_two_rows
      body: |
        bb.0:
          liveins: $vgpr0_vgpr1, $vgpr2_vgpr3
          %in:_(p1) = COPY $vgpr0_vgpr1
          %out:_(p1) = COPY $vgpr2_vgpr3
          %size:_(s64) = G_CONSTANT i64 64
          %in2:_(p1) = G_PTR_ADD %in, %size
          %out2:_(p1) = G_PTR_ADD %out, %size
          %a:_(<16 x s32>) = G_LOAD %in :: (load (<16 x s32>), addrspace 1)
          %b:_(<16 x s32>) = G_LOAD %in2 :: (load (<16 x s32>), addrspace 1)
          G_STORE %a, %out :: (store (<16 x s32>), addrspace 1)
          G_STORE %b, %out2 :: (store (<16 x s32>), addrspace 1)
          S_ENDPGM 0
    view: { stage: input, panes: [source, diagrams] }
    predict:
      question: How many waves of it fit on one SIMD?
      choices: ['4', '6', '7', '10']
      answer: 2
      explanation: |
        38 rounds up to 40, and 256 / 40 is 6 with some left over. The curve is a staircase: 36 VGPRs would give 7
        waves, 32 would give 8, and 24 all 10. Saving a register gains nothing unless it takes you over a step.
      reveal: { stage: allocate, panel: waves, panes: [diagrams] }

  - id: eight-waves
    title: Get to 8 waves
    text: |
      The same function again. The diagram shows where its registers go, and clicking the **VGPR** count above it lists
      the values that are live at the peak.

      Get it to 8 waves or more by changing the code; the **VGPR budget** is for lesson 13. The memory at `%in` and `%out` does not overlap.
    source: *copy
    view: { stage: allocate, line: 11, panes: [source, why, diagrams] }
    exercise:
      trials: 2
      checks:
        - { count: waves, atLeast: 8, after: allocate }
      hints:
        - Eight waves means at most 32 VGPRs. `%a` and `%b` take 16 each. Must they be live at the same time?
        - Store `%a` before you load `%b`.
      solution: |
        name: copy_two_rows
        body: |
          bb.0:
            liveins: $vgpr0_vgpr1, $vgpr2_vgpr3
            %in:_(p1) = COPY $vgpr0_vgpr1
            %out:_(p1) = COPY $vgpr2_vgpr3
            %size:_(s64) = G_CONSTANT i64 64
            %in2:_(p1) = G_PTR_ADD %in, %size
            %out2:_(p1) = G_PTR_ADD %out, %size
            %a:_(<16 x s32>) = G_LOAD %in :: (load (<16 x s32>), addrspace 1)
            G_STORE %a, %out :: (store (<16 x s32>), addrspace 1)
            %b:_(<16 x s32>) = G_LOAD %in2 :: (load (<16 x s32>), addrspace 1)
            G_STORE %b, %out2 :: (store (<16 x s32>), addrspace 1)
            S_ENDPGM 0
      explanation: |
        The second row now reuses the registers of the first. There is a price: each wave has fewer loads under way at
        once. A real compiler's scheduler weighs the one against the other.
