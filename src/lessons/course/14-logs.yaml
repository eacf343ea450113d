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

      A log has the code, but no reasons. Go on to [a later pass](#stage=si-fold-operands&fold=source,why,diagrams): its ribbons are dotted, because
      MIRscope has inferred them by matching the two lists.
    example: run-scheduler
    view: { stage: amdgpu-isel, panes: [source, diagrams] }

  - id: how-far
    title: How far does the scheduler go?
    text: |
      The kernel fetches sixteen samples of four floats each, and then sums them. LLVM's scheduler meets it with 65 live
      VGPRs.

      One sample and the running sum take 8. And as you saw in lesson 7, gfx900 has room for all 10 waves at 24.
    example: run-scheduler
    view: { stage: register-coalescer, panes: [source, diagrams] }
    predict:
      question: What will the peak be after the scheduler?
      choices:
        - Still 65, as it removes no instruction
        - About 18, with a few samples live at once
        - About 10, with one sample live at a time
      answer: 2
      explanation: |
        **Passes** charts the peak after each pass, and the cliff is the scheduler's: from 65 to 18. Going lower would
        gain no wave, while with several loads under way each wave spends less time waiting.

        No later pass moves the peak of VGPRs. The allocator only chooses their numbers.
      reveal: { stage: machine-scheduler, panel: passes, panes: [diagrams] }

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
        - { goal: The only other line that holds a part of it, number: 13 }
      hints:
        - Until you pick a peak, the source shows the one after the pass. Click [the other](#sel=peak.before.vgpr).
      explanation: |
        Line 8 holds all sixteen samples, 64 VGPRs. The 65th is the offset for the store on line 13, which was worked out
        at the very start. When a peak is too high, this tells you which part of your program to rewrite.

  - id: spiller
    title: On your own
    text: |
      Another kernel, and another log. This one asks for 10 waves, which leaves it 24 VGPRs, and it does not fit.

      Point at the chart to read a pass's figures above it, and click to go there. `[` and `]` go to the neighbours.
    example: run-spills
    view: { stage: amdgpu-isel, panel: passes, panes: [diagrams] }
    exercise:
      find:
        - { goal: The pass that lowers the peak of VGPRs most, pass: register-coalescer }
        - { goal: The first pass after which there are spills, pass: greedy.3 }
        - { goal: The line that holds most of the peak after that pass, number: 8 }
      hints:
        - '**Moved the peak most**, beside the chart, is a good place to start. A spill lowers the peak too.'
        - The lines are in **Source** and **Why**, which are folded. The button at the top of each unfolds it.
      explanation: |
        The coalescer merges values that are copies of each other, and gets from 54 to 26: the state that line 8 loads,
        and a pointer. That is two too many, so the allocator spills.

  - id: price
    title: What the spills cost
    text: |
      The allocator has spilled two values, marked S in the list: one of 64 bits and, [further down](#show=SI_SPILL_V128_SAVE), one of 128. Each spill is still a single
      pseudo-instruction, such as `SI_SPILL_V64_SAVE`.

      On gfx900, LLVM writes scratch memory for a spill one register at a time.
    example: run-spills
    view: { stage: greedy.3, panes: [instructions, diagrams], show: SI_SPILL_V64_SAVE }
    predict:
      question: How many stores will the two spills become?
      choices: ['2', '6', '192']
      answer: 2
      explanation: |
        Two registers and four. The note under the diagram now counts 6 spills and 8 reloads, and none is in the loop, so
        the price is paid once. Whether that is worth a tenth wave, only a timing can tell.

        That is the end of the course. `mirscope open kernel.cl` shows a kernel of your own in this way.
      reveal: { stage: prologepilog, show: BUFFER_STORE_DWORD_OFFSET }
