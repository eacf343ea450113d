import { Component, type ReactNode } from 'react';

interface Props {
  readonly fallback: ReactNode;
  /** A change in this gives the children another try. */
  readonly retryKey?: unknown;
  readonly children: ReactNode;
}

/** Keeps a part that fails to draw or to load from taking the page, and the text in it, down too. */
export class Boundary extends Component<Props, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true };
  }

  override componentDidUpdate({ retryKey }: Props): void {
    if (this.state.hasFailed && retryKey !== this.props.retryKey) this.setState({ hasFailed: false });
  }

  override render(): ReactNode {
    return this.state.hasFailed ? this.props.fallback : this.props.children;
  }
}
