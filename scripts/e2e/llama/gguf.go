package llama

import (
	"bytes"
	"encoding/binary"
)

// GGUF is llama.cpp's file format: named settings, a list of tensors, and then
// the tensors' numbers. These are its codes for a setting's type.
const (
	typeUint32  uint32 = 4
	typeInt32   uint32 = 5
	typeFloat32 uint32 = 6
	typeBool    uint32 = 7
	typeString  uint32 = 8
	typeArray   uint32 = 9
)

const ggufVersion uint32 = 3

const alignment = 32

type gguf struct {
	settings, tensors, numbers bytes.Buffer
	settingCount, tensorCount  uint64
}

type fixedSize interface {
	uint32 | uint64 | int32 | float32 | bool
}

func put[V fixedSize](b *bytes.Buffer, values ...V) {
	_ = binary.Write(b, binary.LittleEndian, values) // a buffer takes any value of a fixed size
}

func putString(b *bytes.Buffer, text string) {
	put(b, uint64(len(text)))
	b.WriteString(text)
}

func pad(b *bytes.Buffer) { b.Write(make([]byte, -b.Len()&(alignment-1))) }

// key begins a setting, and returns where its value goes.
func (g *gguf) key(name string, code uint32) *bytes.Buffer {
	g.settingCount++
	putString(&g.settings, name)
	put(&g.settings, code)
	return &g.settings
}

// list begins a setting that holds n values.
func (g *gguf) list(name string, code uint32, n int) *bytes.Buffer {
	b := g.key(name, typeArray)
	put(b, code)
	put(b, uint64(n))
	return b
}

type matrix struct {
	rows, columns int
	cells         []float32
}

func zeros(rows, columns int) matrix { return matrix{rows, columns, make([]float32, rows*columns)} }

func (m matrix) set(row, column int, value float64) { m.cells[row*m.columns+column] = float32(value) }

func (g *gguf) tensor(name string, m matrix) {
	const dimensions, float32Tensor uint32 = 2, 0
	g.tensorCount++
	putString(&g.tensors, name+".weight")
	put(&g.tensors, dimensions)
	put(&g.tensors, uint64(m.columns), uint64(m.rows))
	put(&g.tensors, float32Tensor)
	put(&g.tensors, uint64(g.numbers.Len()))
	put(&g.numbers, m.cells...)
	pad(&g.numbers)
}

func (g *gguf) bytes() []byte {
	file := bytes.NewBufferString("GGUF")
	put(file, ggufVersion)
	put(file, g.tensorCount, g.settingCount)
	file.Write(g.settings.Bytes())
	file.Write(g.tensors.Bytes())
	pad(file)
	return append(file.Bytes(), g.numbers.Bytes()...)
}
