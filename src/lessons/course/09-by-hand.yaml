mirscopeLesson: 2
id: by-hand
title: Write a tuple copy by hand
summary: Take the compiler's place, with an interpreter to check your version.
minutes: 15
steps:
  - id: lower
    title: You are the Expand stage
    text: |
      Replace this `COPY` with real moves. A vector move is written like this, with its destination on the left:

      ```
      $vgpr7 = V_MOV_B32_e32 $vgpr6, implicit $exec
      ```

      Every vector instruction reads `$exec`; the next lesson says why.

      MIRscope runs your version and the original on the same inputs, in all 64 lanes, and compares the registers that
      `S_ENDPGM` lists. That is testing, not proof, but a wrong order has little chance of slipping through.
    source: |
      name: shift_up_by_one
      tracksRegLiveness: true
      body: |
        bb.0:
          liveins: $vgpr0_vgpr1_vgpr2
          $vgpr1_vgpr2_vgpr3 = COPY $vgpr0_vgpr1_vgpr2
          S_ENDPGM 0, implicit $vgpr1_vgpr2_vgpr3
    view: { stage: input, panes: [source, diagrams] }
    exercise:
      checks:
        - { count: instructions, of: [COPY], atMost: 0, after: input }
        - { count: instructions, of: [V_*], atMost: 3, after: input }
      hints:
        - Which of the three destinations holds nothing that is still needed? Write that one first.
      solution: |
        name: shift_up_by_one
        tracksRegLiveness: true
        body: |
          bb.0:
            liveins: $vgpr0_vgpr1_vgpr2
            $vgpr3 = V_MOV_B32_e32 $vgpr2, implicit $exec
            $vgpr2 = V_MOV_B32_e32 $vgpr1, implicit $exec
            $vgpr1 = V_MOV_B32_e32 $vgpr0, implicit $exec
            S_ENDPGM 0, implicit $vgpr1_vgpr2_vgpr3
      explanation: |
        That is the general method. Write a register whose old value nobody needs. Doing so may free its source, so
        repeat.

  - id: cycle
    title: When no order works
    text: |
      Sometimes the pieces of a tuple must change places. This function tries to turn `(a, b, c)` in `v[0:2]` into
      `(b, c, a)`. The `S_NOP` does nothing, and is here so that you can see all three go in.
    source: |
      name: rotate
      tracksRegLiveness: true
      body: |
        bb.0:
          liveins: $vgpr0_vgpr1_vgpr2
          S_NOP 0, implicit $vgpr0_vgpr1_vgpr2
          $vgpr0 = V_MOV_B32_e32 $vgpr1, implicit $exec
          $vgpr1 = V_MOV_B32_e32 $vgpr2, implicit $exec
          $vgpr2 = V_MOV_B32_e32 $vgpr0, implicit $exec
          S_ENDPGM 0, implicit $vgpr0_vgpr1_vgpr2
    view: { stage: input, panes: [source, diagrams] }
    predict:
      question: What does `v[0:2]` really hold at the end?
      choices: ['`(b, c, a)`', '`(b, c, b)`', '`(b, b, b)`', '`(c, c, a)`']
      answer: 2
      explanation: |
        The first move destroys `a`, so the last one reads `b`. No other order helps. The three moves form a **cycle**,
        in which every destination holds a value that another move needs.

        Step through it in the **Run** panel, and watch lane 0. Its `a` starts in `v0`, and after the first move it is
        nowhere.
      reveal: { panel: run }

  - id: rotate
    title: Break the cycle
    text: |
      Mend the function, so that `(a, b, c)` becomes `(b, c, a)`. You may use one more move, and `v3` is free.
    source: |
      name: rotate
      tracksRegLiveness: true
      body: |
        bb.0:
          liveins: $vgpr0_vgpr1_vgpr2
          $vgpr0 = V_MOV_B32_e32 $vgpr1, implicit $exec
          $vgpr1 = V_MOV_B32_e32 $vgpr2, implicit $exec
          $vgpr2 = V_MOV_B32_e32 $vgpr0, implicit $exec
          S_ENDPGM 0, implicit $vgpr0_vgpr1_vgpr2
    view: { stage: input, panes: [source, diagrams] }
    exercise:
      sameResultsAs: solution
      checks:
        - { count: instructions, except: [S_ENDPGM], atMost: 4, after: expand, goal: At most 4 moves }
        - { count: vgprs, atMost: 4, after: input }
      hints:
        - Put `a` somewhere safe before the first move destroys it.
      solution: |
        name: rotate
        tracksRegLiveness: true
        body: |
          bb.0:
            liveins: $vgpr0_vgpr1_vgpr2
            $vgpr3 = V_MOV_B32_e32 $vgpr0, implicit $exec
            $vgpr0 = V_MOV_B32_e32 $vgpr1, implicit $exec
            $vgpr1 = V_MOV_B32_e32 $vgpr2, implicit $exec
            $vgpr2 = V_MOV_B32_e32 $vgpr3, implicit $exec
            S_ENDPGM 0, implicit $vgpr0_vgpr1_vgpr2
      explanation: One spare register and one more move break a cycle of any length.

  - id: swap
    title: With no register to spare
    text: |
      One more register can cost a whole wave. This function swaps `v0` and `v1` by way of `v2`. Swap them without
      touching any other VGPR.

      You may find a use for exclusive or:

      ```
      $vgpr0 = V_XOR_B32_e32 $vgpr0, $vgpr1, implicit $exec
      ```
    source: |
      name: swap
      tracksRegLiveness: true
      body: |
        bb.0:
          liveins: $vgpr0_vgpr1
          $vgpr2 = V_MOV_B32_e32 $vgpr0, implicit $exec
          $vgpr0 = V_MOV_B32_e32 $vgpr1, implicit $exec
          $vgpr1 = V_MOV_B32_e32 $vgpr2, implicit $exec
          S_ENDPGM 0, implicit $vgpr0_vgpr1
    view: { stage: input, panes: [source, diagrams] }
    exercise:
      checks:
        - { count: vgprs, atMost: 2, after: input }
      hints:
        - An SGPR is no help, as it holds one value and a VGPR holds 64.
        - From `a ^ b` and either of the two, you can get the other, since `(a ^ b) ^ b` is `a`. It takes three instructions.
      solution: |
        name: swap
        tracksRegLiveness: true
        body: |
          bb.0:
            liveins: $vgpr0_vgpr1
            $vgpr0 = V_XOR_B32_e32 $vgpr0, $vgpr1, implicit $exec
            $vgpr1 = V_XOR_B32_e32 $vgpr0, $vgpr1, implicit $exec
            $vgpr0 = V_XOR_B32_e32 $vgpr0, $vgpr1, implicit $exec
            S_ENDPGM 0, implicit $vgpr0_vgpr1
      explanation: Swaps are common enough that gfx900 gained an instruction for them, `V_SWAP_B32`.
