// What LLVM leaves open about a NaN is no difference, and hides no other.
import { expect, it } from 'vitest';
import { check } from '../index.ts';

const verdictOn = (...versions) =>
  check(
    [],
    versions.map((line) => ({
      name: 'f',
      text: [
        '%x:_(s32) = COPY $vgpr0',
        '%three:_(s32) = G_CONSTANT i32 3',
        '%zero:_(s32) = G_CONSTANT i32 0',
        '%nan:_(s32) = G_FSUB %x, %x',
        line,
        'S_ENDPGM 0, implicit %y',
      ].join('\n'),
    })),
  ).stdout;

it.each([
  ['%y:_(s32) = G_UMIN %nan, %three', '%y:_(s32) = COPY %zero'],
  ['%y:_(s1) = G_ICMP intpred(ult), %nan(s32), %three', '%y:_(s1) = G_ICMP intpred(ne), %nan(s32), %three'],
  ['%y:_(s32) = G_AND %nan, %three', '%y:_(s32) = G_UMIN %nan, %three'],
])('%s differs from %s where there is a NaN', (ours, theirs) => expect(verdictOn(ours, theirs)).toContain('differs'));

it('a payload may be handed on or dropped', () => {
  const quieted = '%y:_(s32) = G_FCANONICALIZE %x';
  const keepingPayload = [
    '%is:_(s1) = G_FCMP floatpred(uno), %x(s32), %x',
    '%bit:_(s32) = G_CONSTANT i32 4194304',
    '%quiet:_(s32) = G_OR %x, %bit',
    '%y:_(s32) = G_SELECT %is, %quiet, %x',
  ];
  expect(verdictOn(quieted, keepingPayload.join('\n'))).toContain('same results');
});
