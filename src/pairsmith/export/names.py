"""Names that are legal in Verilog, SystemVerilog, VHDL and C alike."""

import re

from pairsmith.errors import InputError

LONGEST_NAME = 64


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# IEEE 1800-2017, which includes Verilog-2005's: many tools read every .v file as SystemVerilog.
RESERVED_VERILOG = _words("""
    accept_on alias always always_comb always_ff always_latch and assert assign assume automatic before begin
    bind bins binsof bit break buf bufif0 bufif1 byte case casex casez cell chandle checker class clocking
    cmos config const constraint context continue cover covergroup coverpoint cross deassign default defparam
    design disable dist do edge else end endcase endchecker endclass endclocking endconfig endfunction
    endgenerate endgroup endinterface endmodule endpackage endprimitive endprogram endproperty endsequence
    endspecify endtable endtask enum event eventually expect export extends extern final first_match for force
    foreach forever fork forkjoin function generate genvar global highz0 highz1 if iff ifnone ignore_bins
    illegal_bins implements implies import incdir include initial inout input inside instance int integer
    interconnect interface intersect join join_any join_none large let liblist library local localparam logic
    longint macromodule matches medium modport module nand negedge nettype new nexttime nmos nor
    noshowcancelled not notif0 notif1 null or output package packed parameter pmos posedge primitive priority
    program property protected pull0 pull1 pulldown pullup pulsestyle_ondetect pulsestyle_onevent pure rand
    randc randcase randsequence rcmos real realtime ref reg reject_on release repeat restrict return rnmos
    rpmos rtran rtranif0 rtranif1 s_always s_eventually s_nexttime s_until s_until_with scalared sequence
    shortint shortreal showcancelled signed small soft solve specify specparam static string strong strong0
    strong1 struct super supply0 supply1 sync_accept_on sync_reject_on table tagged task this throughout time
    timeprecision timeunit tran tranif0 tranif1 tri tri0 tri1 triand trior trireg type typedef union unique
    unique0 unsigned until until_with untyped use uwire var vectored virtual void wait wait_order wand weak
    weak0 weak1 while wildcard wire with within wor xnor xor
    bool mailbox process semaphore std wone wreal
""")

# IEEE 1076-2008, then the libraries, types and functions that a design unit of the same name would hide,
# and last the helpers in our own support package.
RESERVED_VHDL = _words("""
    abs access after alias all and architecture array assert assume assume_guarantee attribute begin block
    body buffer bus case component configuration constant context cover default disconnect downto else elsif
    end entity exit fairness file for force function generate generic group guarded if impure in inertial
    inherit inout is label library linkage literal loop map mod nand new next nor not null of on open or
    others out package parameter port postponed procedure process property protected pure range record
    register reject release rem report restrict restrict_guarantee return rol ror select sequence severity
    shared signal sla sll sra srl strong subtype then to transport type unaffected units until use variable
    vmode vprop vunit wait when while with xnor xor
    ieee std work boolean natural positive integer string true false signed unsigned std_logic std_ulogic
    std_logic_vector std_ulogic_vector resize rising_edge shift_left shift_right to_integer to_signed
    to_unsigned
    mux flag fill word_at signed_product unsigned_product
""")

# C23 and C++20, since either may include a driver's header; then the lower-case macros of the standard
# headers and of compilers.
RESERVED_C = _words("""
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await co_return
    co_yield compl concept const const_cast consteval constexpr constinit continue decltype default delete do
    double dynamic_cast else enum explicit export extern false float for fortran friend goto if inline int
    long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register
    reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct
    switch template this thread_local throw true try typedef typeid typename typeof typeof_unqual union
    unsigned using virtual void volatile while xor xor_eq
    complex errno far i386 imaginary linux math_errhandling mips near noreturn sparc stderr stdin stdout sun
    unix
""")

_PORT = re.compile(r"clk|rst|irq|a|b|product|in_valid|in_ready|out_valid|[sm]_axi[sl]?_[a-z]+")


def module_name(given: str | None, kind: str, subject: str) -> str:
    """The top module's name: the one given, if it is legal, or else one made from the curve or field."""
    if given is None:
        words = re.findall(r"[a-z0-9]+", subject.lower())
        return "_".join([kind, *words])[:LONGEST_NAME].rstrip("_")
    if len(given) > LONGEST_NAME:
        raise InputError(f"--name has {len(given)} characters; the most is {LONGEST_NAME}")
    if not re.fullmatch(r"[A-Za-z](_?[A-Za-z0-9])*", given):
        raise InputError(
            f"--name {given!r} is not an identifier: use a letter, then letters, digits and single inner"
            " underscores"
        )
    if given in RESERVED_VERILOG:
        raise InputError(f"--name {given!r} is reserved in Verilog")
    if given.lower() in RESERVED_VHDL:
        raise InputError(f"--name {given!r} is reserved in VHDL")
    if _PORT.fullmatch(given.lower()):
        raise InputError(f"--name {given!r} is reserved for a port")
    return given
