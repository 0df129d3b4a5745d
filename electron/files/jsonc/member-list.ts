import { groupedBy } from '../../base/collections.ts';

export interface Linked<Member> {
  key: string | null;
  previous?: Member;
  next?: Member;
}

/** Members in order. Finding, adding or removing one takes the same time however many there are. */
export class MemberList<Member extends Linked<Member>> {
  first: Member | undefined;
  last: Member | undefined;
  size = 0;
  /** Made when it is first asked for. */
  private byKey: Map<string | null, Member[]> | undefined;

  all(): Member[] {
    const members: Member[] = [];
    for (let member = this.first; member; member = member.next) members.push(member);
    return members;
  }

  /** Of duplicate keys, the last is the one that counts. */
  find(key: string): Member | undefined {
    this.byKey ??= groupedBy(this.all(), (member) => member.key);
    return this.byKey.get(key)?.at(-1);
  }

  /** Before `next`, or last. */
  add(member: Member, next?: Member): void {
    this.link(next ? next.previous : this.last, member);
    this.link(member, next);
    this.size += 1;
    if (member.key === null) return;
    if (this.byKey?.has(member.key)) this.byKey = undefined;
    else this.byKey?.set(member.key, [member]);
  }

  remove(member: Member): void {
    this.link(member.previous, member.next);
    this.size -= 1;
    if (member.key === null) return;
    if (this.byKey?.get(member.key)?.length === 1) this.byKey.delete(member.key);
    else this.byKey = undefined;
  }

  private link(previous: Member | undefined, next: Member | undefined): void {
    if (previous) previous.next = next;
    else this.first = next;
    if (next) next.previous = previous;
    else this.last = previous;
  }
}
