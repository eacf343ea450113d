mirscopeLesson: 2
id: copies
title: Overlapping copies
summary: A tuple is copied one piece at a time, and the order of the pieces matters.
minutes: 15
steps:
  - id: moves
    title: One copy, four moves
    text: |
      `COPY` is not a real instruction. After allocation, the **Expand** stage turns each one that remains into moves.
      On gfx900 a vector move carries 32 bits for each lane, so copying four VGPRs takes four of them. The diagram
      numbers them in the order in which they run.

      A mark such as `+2` opens to show `implicit` operands, which are not encoded in the instruction. They tell later
      passes what else it reads or writes: here, that the four moves together define one tuple.

      Some GPUs have wider moves. [On gfx942](#cpu=gfx942) two are enough.
    source: |
      name: apart
      tracksRegLiveness: true
      body: |
        bb.0:
          liveins: $vgpr4_vgpr5_vgpr6_vgpr7
          $vgpr0_vgpr1_vgpr2_vgpr3 = COPY $vgpr4_vgpr5_vgpr6_vgpr7
          S_ENDPGM 0, implicit $vgpr0_vgpr1_vgpr2_vgpr3
    view: { stage: expand, panes: [instructions, diagrams], show: implicit-def }

  - id: direction
    title: When the tuples overlap
    text: |
      A `COPY` acts as if it read all of its source at once, and then wrote. Moves happen one after another.

      This copy goes from `v[0:3]` to `v[2:5]`, so `v2` and `v3` belong to both.
    source: |
      name: shift_up
      tracksRegLiveness: true
      body: |
        bb.0:
          liveins: $vgpr0_vgpr1_vgpr2_vgpr3
          $vgpr2_vgpr3_vgpr4_vgpr5 = COPY $vgpr0_vgpr1_vgpr2_vgpr3
          S_ENDPGM 0, implicit $vgpr2_vgpr3_vgpr4_vgpr5
    view: { stage: input, panes: [source, instructions, diagrams] }
    predict:
      question: Which move will come first?
      choices:
        - '`v2 = v0`'
        - '`v5 = v3`'
        - One that saves `v2` in a spare register
      answer: 2
      explanation: |
        Starting with `v2 = v0` would destroy `v2` before `v4 = v2` had read it. From the highest down, every register is
        read before it is overwritten, and no spare is needed.

        It is the rule of C's `memmove`: to move data up, start at the high end, and to move it down, at the low end.

        [Run it](#panel=run), and tick **Wrong order** to watch the copy destroy its own source.
      reveal: { stage: expand }

  - id: wrong-order
    title: Find the bug
    text: |
      A compiler has expanded `v[0:3] = COPY v[1:4]` into these moves, and has got it wrong. The first goal shows an
      input on which it fails. Work out where the wrong value came from, and then mend the code.
    source: |
      name: shift_down
      tracksRegLiveness: true
      body: |
        bb.0:
          liveins: $vgpr1_vgpr2_vgpr3_vgpr4
          $vgpr3 = V_MOV_B32_e32 $vgpr4, implicit $exec
          $vgpr2 = V_MOV_B32_e32 $vgpr3, implicit $exec
          $vgpr1 = V_MOV_B32_e32 $vgpr2, implicit $exec
          $vgpr0 = V_MOV_B32_e32 $vgpr1, implicit $exec
          S_ENDPGM 0, implicit $vgpr0_vgpr1_vgpr2_vgpr3
    view: { stage: input, panes: [source, diagrams] }
    exercise:
      sameResultsAs: solution
      checks:
        - { count: instructions, of: [COPY], atMost: 0, after: input }
        - { count: instructions, of: [V_*], atMost: 4, after: input }
      hints:
        - Follow the value of `v4` through the four moves. Where does it end up?
        - This copy moves data down. In the editor, Alt with the up or down arrow moves a line.
      solution: |
        name: shift_down
        tracksRegLiveness: true
        body: |
          bb.0:
            liveins: $vgpr1_vgpr2_vgpr3_vgpr4
            $vgpr0 = V_MOV_B32_e32 $vgpr1, implicit $exec
            $vgpr1 = V_MOV_B32_e32 $vgpr2, implicit $exec
            $vgpr2 = V_MOV_B32_e32 $vgpr3, implicit $exec
            $vgpr3 = V_MOV_B32_e32 $vgpr4, implicit $exec
            S_ENDPGM 0, implicit $vgpr0_vgpr1_vgpr2_vgpr3
      explanation: |
        The wrong order smeared `v4` over all four registers. Such a bug hides well, since it shows only when the
        allocator happens to pick tuples that overlap.

  - id: pairs
    title: Two at a time
    text: |
      The scalar unit has a 64-bit move, `S_MOV_B64`, for pairs that start at an even register. Expand uses it when it
      can, but it looks at one `COPY` at a time, so these five copies become five moves.

      Do the same work in three.
    source: |
      name: five_scalars
      tracksRegLiveness: true
      body: |
        bb.0:
          liveins: $sgpr3, $sgpr4, $sgpr5, $sgpr6, $sgpr7
          $sgpr1 = COPY $sgpr3
          $sgpr2 = COPY $sgpr4
          $sgpr3 = COPY $sgpr5
          $sgpr4 = COPY $sgpr6
          $sgpr5 = COPY $sgpr7
          S_ENDPGM 0, implicit $sgpr1, implicit $sgpr2, implicit $sgpr3, implicit $sgpr4, implicit $sgpr5
    view: { stage: expand, panes: [source, instructions, diagrams] }
    exercise:
      checks:
        - {
            count: instructions,
            except: [S_ENDPGM],
            atMost: 3,
            after: expand,
            goal: At most 3 moves after Expand on gfx900,
          }
      hints:
        - There is no `$sgpr1_sgpr2`, so `s1` must go alone. Which pairs are left?
        - One of the copies is `$sgpr2_sgpr3 = COPY $sgpr4_sgpr5`. Mind the order, as the source and destination overlap.
      solution: |
        name: five_scalars
        tracksRegLiveness: true
        body: |
          bb.0:
            liveins: $sgpr3, $sgpr4, $sgpr5, $sgpr6, $sgpr7
            $sgpr1 = COPY $sgpr3
            $sgpr2_sgpr3 = COPY $sgpr4_sgpr5
            $sgpr4_sgpr5 = COPY $sgpr6_sgpr7
            S_ENDPGM 0, implicit $sgpr1, implicit $sgpr2, implicit $sgpr3, implicit $sgpr4, implicit $sgpr5
      explanation: This works because the data moves an even distance. At an odd one, no pair would be aligned at both ends.
