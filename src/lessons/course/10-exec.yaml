mirscopeLesson: 2
id: exec
title: Divergence and the EXEC mask
summary: How a wave runs an if when its lanes disagree.
minutes: 20
steps:
  - id: mask
    title: One program counter, 64 opinions
    text: |
      This function is `if (x < 0) x = -x`. Some lanes may want the branch and others not, but a wave has only one
      program counter.

      So it has **EXEC**, a lane mask with one bit for each lane. A vector instruction writes only the lanes whose bit
      is set. The others keep what they had.

      - `SI_IF` switches off the lanes whose condition is false, and remembers them in `%off`.
      - `llvm.amdgcn.end.cf` switches them on again where the paths join.
      - `G_PHI` gives each lane the value from the path that it took.

      [After Allocate](#stage=allocate&panel=registers) you can see that this is plain arithmetic on `$exec`: an AND on
      the way in, and an OR on the way out. [Run it](#stage=allocate&panel=run) to watch the lanes go off and on.
    source: &absolute |
      name: absolute
      legalized: true
      tracksRegLiveness: true
      body: |
        bb.0:
          liveins: $vgpr0
          %x:_(s32) = COPY $vgpr0
          %zero:_(s32) = G_CONSTANT i32 0
          %below:sreg_64_xexec(s1) = G_ICMP intpred(slt), %x, %zero
          %off:sreg_64_xexec(s64) = SI_IF %below, %bb.2, implicit-def $exec, implicit-def $scc, implicit $exec
          G_BR %bb.1

        bb.1:
          %minus:_(s32) = G_SUB %zero, %x

        bb.2:
          %y:_(s32) = G_PHI %x, %bb.0, %minus, %bb.1
          G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.amdgcn.end.cf), %off
          $vgpr0 = COPY %y
          SI_RETURN implicit $vgpr0
    view: { stage: select, panel: graph, line: 10, panes: [instructions, diagrams] }

  - id: cost
    title: What a branch saves
    text: |
      Imagine that `bb.1` held a hundred vector instructions, and not just a subtraction. In one wave all 64 lanes have a
      negative `x`. In another wave only one lane has.
    source: *absolute
    view: { stage: input, panel: graph, panes: [source, instructions, diagrams] }
    predict:
      question: How many of the hundred does the second wave run?
      choices:
        - All of them, just like the first
        - One or two, as it has a 64th of the work
        - None, as most of its lanes skip the block
      answer: 1
      explanation: |
        The wave runs every instruction of the block, with 63 lanes idle. It can jump over the block only when *no* lane
        wants it, which is what `S_CBRANCH_EXECZ` tests. With an `else`, a wave whose lanes disagree runs both sides,
        one after the other.
      reveal: { stage: allocate, line: 10, panes: [instructions, diagrams] }

  - id: else
    title: Steer the mask yourself
    text: |
      This should compute `(a < b ? b - a : a - b) + 1`, with `a` in `v0` and `b` in `v1`.

      The compare leaves a lane mask in `$vcc`. `S_AND_SAVEEXEC_B64` saves EXEC in `s[0:1]`, and leaves on only the
      lanes in `$vcc`. But then nothing changes EXEC again, so the other lanes never get an answer.

      Add a scalar instruction at each of the two comments. These are the forms that you need:

      ```
      $exec = S_MOV_B64 A
      $exec = S_XOR_B64 A, B, implicit-def $scc
      ```
    source: |
      name: distance_plus_one
      tracksRegLiveness: true
      body: |
        bb.0:
          liveins: $vgpr0, $vgpr1
          V_CMP_LT_U32_e32 $vgpr0, $vgpr1, implicit-def $vcc, implicit $exec
          $sgpr0_sgpr1 = S_AND_SAVEEXEC_B64 $vcc, implicit-def $exec, implicit-def $scc, implicit $exec
          $vgpr0 = V_SUB_U32_e32 $vgpr1, $vgpr0, implicit $exec
          ; else: only the other lanes

          $vgpr0 = V_SUB_U32_e32 $vgpr0, $vgpr1, implicit $exec
          ; join: all the lanes again

          $vgpr0 = V_ADD_U32_e32 1, $vgpr0, implicit $exec
          S_ENDPGM 0, implicit $vgpr0
    view: { stage: input, panel: run, panes: [source, diagrams] }
    exercise:
      sameResultsAs: solution
      checks:
        - { count: instructions, of: [V_*], atMost: 4, after: expand, goal: At most 4 vector instructions }
        - {
            count: instructions,
            of: [V_*],
            except: [V_CMP*, V_SUB*, V_ADD*],
            atMost: 0,
            after: expand,
            goal: No vector opcode but those that it starts with,
          }
      hints:
        - The lanes for the `else` are those that were on at the start, and are not on now.
        - That is `$exec` XOR `$sgpr0_sgpr1`. At the join, put back the mask that was saved.
      solution: |
        name: distance_plus_one
        tracksRegLiveness: true
        body: |
          bb.0:
            liveins: $vgpr0, $vgpr1
            V_CMP_LT_U32_e32 $vgpr0, $vgpr1, implicit-def $vcc, implicit $exec
            $sgpr0_sgpr1 = S_AND_SAVEEXEC_B64 $vcc, implicit-def $exec, implicit-def $scc, implicit $exec
            $vgpr0 = V_SUB_U32_e32 $vgpr1, $vgpr0, implicit $exec
            ; else: only the other lanes
            $exec = S_XOR_B64 $exec, $sgpr0_sgpr1, implicit-def $scc
            $vgpr0 = V_SUB_U32_e32 $vgpr0, $vgpr1, implicit $exec
            ; join: all the lanes again
            $exec = S_MOV_B64 $sgpr0_sgpr1
            $vgpr0 = V_ADD_U32_e32 1, $vgpr0, implicit $exec
            S_ENDPGM 0, implicit $vgpr0
      explanation: |
        An if and an else, with no jump at all. Restoring the saved mask, and not simply all ones, is what lets this
        sit inside another `if`, where some lanes were off to begin with.

  - id: flatten
    title: Do without the branch
    text: |
      Back to `if (x < 0) x = -x`. The branch takes three scalar operations on EXEC and a conditional jump, all to skip
      one subtraction. It is cheaper to subtract in every lane, and then choose.

      Rewrite the function as a single block that leaves EXEC alone.
    source: *absolute
    view: { stage: allocate, line: 10, panes: [source, instructions] }
    exercise:
      checks:
        - { count: blocks, atMost: 1, after: select }
        - { count: instructions, of: [V_*], atMost: 3, after: select }
      hints:
        - Delete the `SI_IF`, the `G_BR`, the `end.cf` and the labels `bb.1` and `bb.2`. What can take the place of the `G_PHI`?
        - '`G_SELECT %below, %minus, %x`. The condition can now be a plain `%below:_(s1)`.'
      solution: |
        name: absolute
        legalized: true
        tracksRegLiveness: true
        body: |
          bb.0:
            liveins: $vgpr0
            %x:_(s32) = COPY $vgpr0
            %zero:_(s32) = G_CONSTANT i32 0
            %below:_(s1) = G_ICMP intpred(slt), %x, %zero
            %minus:_(s32) = G_SUB %zero, %x
            %y:_(s32) = G_SELECT %below, %minus, %x
            $vgpr0 = COPY %y
            SI_RETURN implicit $vgpr0
      explanation: |
        This is **if-conversion**. It is safe here because a subtraction does no harm in a lane that did not want it.
        A store would be another matter.

        The examples under **Whole kernels** show all of this at work in real code.
