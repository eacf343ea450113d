mirscopeLesson: 2
id: logs
title: Reading a real compiler's log
summary: Find the pass and the line of source behind a peak, in what LLVM itself did.
minutes: 20
steps:
  - id: log
    title: What llc really did
    text: |
      MIRscope's Fold, Schedule and Allocate are its own. To learn what LLVM does with your kernel, ask its back end,
      `llc`, to print the code after every pass:

      ```
      llc -print-after-all k.ll 2> k.log
      ```

      This is such a **log**, of the C in the editor. It has over 150 passes, and the strip keeps those that changed
      something. The one on show selects instructions. After it, 66 VGPRs are live at the peak, enough for only 3 waves.

      A log has the code, but no reasons. Go on to [a later pass](#stage=si-fold-operands): its ribbons are dotted, because
      MIRscope has inferred them by matching the two lists.
    example: run-scheduler
    view: { stage: amdgpu-isel, panes: [source, instructions, diagrams] }

  - id: who
    title: Who saves the registers?
    text: |
      The kernel fetches sixteen samples of four floats each, and then sums them. It leaves instruction selection with 66
      live VGPRs, and ends up with 18, and all 10 waves.
    example: run-scheduler
    view: { stage: amdgpu-isel, panes: [source, instructions, diagrams] }
    predict:
      question: Which pass makes the difference?
      choices:
        - The one that folds operands, as it removes the most instructions
        - The scheduler, which only changes their order
        - The register allocator, which chooses the registers
      answer: 2
      explanation: |
        **Passes** charts the peak after each pass. Folding takes it from 66 to 65, and the scheduler from 65 to 18, by
        using each sample soon after its load. An allocator cannot do that: values that are live at once need registers
        of their own, or must be spilled.
      reveal: { stage: machine-scheduler, panel: passes, panes: [source, diagrams] }

  - id: line
    title: Blame a line
    text: |
      The kernel was compiled with `-gline-tables-only`, so its instructions know their lines of C. Click a count of live
      registers above a diagram, and both **Why** and the source say which lines wrote those values.

      Look at the peak of VGPRs **before** the scheduler, on the left.
    example: run-scheduler
    view: { stage: machine-scheduler, panes: [source, why, diagrams] }
    exercise:
      find:
        - { goal: The line that holds most of that peak, number: 8 }
        - { goal: How many VGPRs it holds there, number: 64 }
      hints:
        - Until you pick a peak, the source shows the one after the pass. Click [the other](#sel=peak.before.vgpr).
      explanation: |
        Sixteen samples of four floats. After the scheduler the same line holds 14. When a peak is too high, this
        tells you which part of your program to rewrite.

  - id: spiller
    title: On your own
    text: |
      Another kernel, and another log. Line 2 asks for 10 waves, which leaves 24 VGPRs, and this kernel does not fit.

      Click the chart to go to a pass, or point at it to read the figures. `[` and `]` go to the neighbours.
    example: run-spills
    view: { stage: amdgpu-isel, panel: passes, panes: [source, instructions, diagrams] }
    exercise:
      find:
        - { goal: The pass that lowers the peak of VGPRs most, pass: register-coalescer }
        - { goal: The first pass after which there are spills, pass: greedy.3 }
        - { goal: The line that holds most of the peak just before that pass, number: 8 }
      hints:
        - '**Moved the peak most**, beside the chart, is a good place to start. A spill lowers the peak too.'
        - Go to the pass that spills, choose **Registers**, and click the count of VGPRs on the left.
      explanation: |
        The coalescer merges values that are copies of each other, and gets from 54 to 26: the state that line 8 loads,
        and a pointer. That is two too many, so the allocator spills.

  - id: price
    title: What the spills cost
    text: |
      The allocator has spilled two values, marked S in the list: one of 64 bits and one of 128. Each spill is still a single
      pseudo-instruction, such as `SI_SPILL_V128_SAVE`.

      On gfx900, LLVM writes scratch memory for a spill one register at a time.
    example: run-spills
    view: { stage: greedy.3, panes: [instructions, diagrams], show: SI_SPILL_V128_SAVE }
    predict:
      question: How many stores will the two spills become?
      choices: ['2', '6', '192']
      answer: 2
      explanation: |
        Two registers and four. The note under the diagram now counts 6 spills and 8 reloads, and none is in the loop, so
        the price is paid once. Whether that is worth a tenth wave, only a timing can tell.

        That is the end of the course. `mirscope open kernel.cl` shows a kernel of your own in this way.
      reveal: { stage: prologepilog, show: BUFFER_STORE_DWORD_OFFSET }
