mirscopeLesson: 2
id: uniformity
title: Uniform and divergent values
summary: One instruction runs for 64 threads at once. Some values are the same for all of them.
minutes: 15
steps:
  - id: waves
    title: Sixty-four threads in step
    text: |
      A GPU runs the same function for thousands of threads: one for each pixel, say. It groups them into **waves**. On
      this GPU, gfx900, a wave has 64 threads, called **lanes**, and they all run each instruction together. Newer
      GPUs often use 32.

      A value that is the same in every lane is **uniform**. One that may differ is **divergent**. The hardware has
      registers and instructions for each:

      - An **SGPR** (scalar register, blue) holds one 32-bit value for the whole wave. `S_` instructions work on these.
      - A **VGPR** (vector register, orange) holds 64 values, one for each lane. `V_` instructions work on these.

      Here a wave handles part of one row of an image. The row and the width are uniform, so `row * width` is computed
      once, by `S_MUL_I32`. Each lane has a column of its own, so the add is a `V_` instruction.

      [Run the wave](#panel=run) to see the values in each lane.
    source: |
      name: pixel_index
      body: |
        bb.0:
          liveins: $sgpr0, $sgpr1, $vgpr0
          %row:_(s32) = COPY $sgpr0
          %width:_(s32) = COPY $sgpr1
          %column:_(s32) = COPY $vgpr0
          %start:_(s32) = G_MUL %row, %width
          %index:_(s32) = G_ADD %start, %column
          $vgpr0 = COPY %index
          SI_RETURN implicit $vgpr0
    view: { stage: select, line: 8, panes: [source, instructions, diagrams] }

  - id: spread
    title: Divergence spreads
    text: |
      The compiler has to work out which values are uniform. It starts from what it knows: constants and whatever
      arrives in an SGPR are uniform, and whatever arrives in a VGPR is taken to be divergent.

      Look at `%zero`, which is `x - x`, and at `%sum`, which adds it to a uniform value.
    source: &spread |
      name: spread
      body: |
        bb.0:
          liveins: $sgpr0, $vgpr0
          %n:_(s32) = COPY $sgpr0
          %x:_(s32) = COPY $vgpr0
          %square:_(s32) = G_MUL %n, %n
          %zero:_(s32) = G_SUB %x, %x
          %sum:_(s32) = G_ADD %square, %zero
          $vgpr0 = COPY %sum
          SI_RETURN implicit $vgpr0
    view: { stage: input, panes: [source, instructions, diagrams] }
    predict:
      question: Which values will the compiler keep in SGPRs?
      choices:
        - '`%square`, `%zero` and `%sum`'
        - '`%square` and `%sum`'
        - Only `%square`
      answer: 3
      explanation: |
        `%zero` is 0 in every lane, but this stage does no algebra: one divergent operand makes the result divergent,
        and then `%sum` too. The error is on the safe side. Calling a uniform value divergent wastes a VGPR, while
        the opposite would give 63 lanes another lane's answer.
      reveal: { stage: banks, line: 8 }

  - id: trace
    title: Trace it to its source
    text: |
      Tick **Uniform / divergent** above the lists, and every result is marked U or D.

      Now click [%sum](#sel=register.%25sum&fold=source). The **Why** pane follows its divergence back, through `%zero` and `%x`,
      to the VGPR where it began. When a value takes a VGPR and you expected an SGPR, ask this first.

      Try it the other way. [In the editor](#sel=line.8), change `G_SUB %x, %x` to `G_SUB %n, %n`, and watch the whole chain turn blue.
    source: *spread
    view: { stage: banks, panes: [source, instructions, diagrams] }

  - id: regroup
    title: Do the uniform work first
    text: |
      Scalar instructions have a unit of their own, which can work for one wave while the vector unit works for
      another. So it pays to move work there.

      This function applies three uniform offsets to `x`, all of them on the vector unit. Get the same result
      with only one `V_` instruction.
    source: |
      name: three_offsets
      body: |
        bb.0:
          liveins: $sgpr0, $sgpr1, $sgpr2, $vgpr0
          %a:_(s32) = COPY $sgpr0
          %b:_(s32) = COPY $sgpr1
          %c:_(s32) = COPY $sgpr2
          %x:_(s32) = COPY $vgpr0
          %t:_(s32) = G_SUB %x, %a
          %u:_(s32) = G_ADD %t, %b
          %result:_(s32) = G_SUB %u, %c
          $vgpr0 = COPY %result
          SI_RETURN implicit $vgpr0
    view: { stage: select, panes: [source, instructions] }
    exercise:
      checks:
        - { count: instructions, of: [V_*], atMost: 1, after: select }
      hints:
        - Once `%x` has joined in, everything after it is divergent. Let it join last.
        - '`x - a + b - c` is `x + (b - a - c)`, even when the arithmetic wraps round.'
      solution: |
        name: three_offsets
        body: |
          bb.0:
            liveins: $sgpr0, $sgpr1, $sgpr2, $vgpr0
            %a:_(s32) = COPY $sgpr0
            %b:_(s32) = COPY $sgpr1
            %c:_(s32) = COPY $sgpr2
            %x:_(s32) = COPY $vgpr0
            %t:_(s32) = G_SUB %b, %a
            %u:_(s32) = G_SUB %t, %c
            %result:_(s32) = G_ADD %x, %u
            $vgpr0 = COPY %result
            SI_RETURN implicit $vgpr0
      explanation: On a CPU the two versions would cost much the same. Here two of the three operations have left the vector unit.

  - id: choose-early
    title: Choose early
    text: |
      `G_SELECT` is C's `condition ? first : second`. This function scales `x` by the smaller of two uniform factors,
      but it works out both products before it chooses.

      Get the same result with one `V_` instruction.
    source: |
      name: scale
      body: |
        bb.0:
          liveins: $sgpr0, $sgpr1, $vgpr0
          %a:_(s32) = COPY $sgpr0
          %b:_(s32) = COPY $sgpr1
          %x:_(s32) = COPY $vgpr0
          %less:_(s1) = G_ICMP intpred(ult), %a, %b
          %xa:_(s32) = G_MUL %x, %a
          %xb:_(s32) = G_MUL %x, %b
          %y:_(s32) = G_SELECT %less, %xa, %xb
          $vgpr0 = COPY %y
          SI_RETURN implicit $vgpr0
    view: { stage: select, panes: [source, instructions] }
    exercise:
      checks:
        - { count: instructions, of: [V_*], atMost: 1, after: select }
      hints:
        - The condition is uniform. Is there a choice to make whose two alternatives are uniform too?
      solution: |
        name: scale
        body: |
          bb.0:
            liveins: $sgpr0, $sgpr1, $vgpr0
            %a:_(s32) = COPY $sgpr0
            %b:_(s32) = COPY $sgpr1
            %x:_(s32) = COPY $vgpr0
            %less:_(s1) = G_ICMP intpred(ult), %a, %b
            %factor:_(s32) = G_SELECT %less, %a, %b
            %y:_(s32) = G_MUL %x, %factor
            $vgpr0 = COPY %y
            SI_RETURN implicit $vgpr0
      explanation: The scalar unit chooses once for the whole wave, and the lanes are left with one multiply.
