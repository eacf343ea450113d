import type { ReactNode } from 'react';

export function Credits(): ReactNode {
  return (
    <section>
      <h2>Credits</h2>
      <p>
        The tables of opcodes, registers and GPUs are generated from LLVM 22.{' '}
        <a href={`${import.meta.env.BASE_URL}NOTICES.txt`} target="_blank" rel="noopener">
          Licences of LLVM and the libraries
        </a>
      </p>
    </section>
  );
}
