-- A formula, a kernel and an error, through a foreign-function interface: luajit scores.lua
local ffi = require("ffi")
local clave = ffi.load("clave")
ffi.cdef [[
const char *clave_last_error(void);
int32_t clave_context_create(const char *device, void **context);
int32_t clave_array_create(void *context, int32_t type, size_t rank, const int64_t *shape,
                           const void *data, void **array);
int32_t clave_array_read(void *array, void *destination, size_t bytes);
int32_t clave_formula_create(void *context, const char *text, void *options, void **formula);
int32_t clave_formula_set_array(void *formula, const char *name, void *array);
int32_t clave_formula_run(void *formula, size_t count, void **results);
int32_t clave_kernel_create(void *context, const char *source, const char *name, void **kernel);
int32_t clave_kernel_set_array(void *kernel, const char *parameter, void *array);
int32_t clave_kernel_set_float(void *kernel, const char *parameter, double value);
int32_t clave_kernel_run(void *kernel);
void clave_context_release(void *), clave_array_release(void *);
void clave_formula_release(void *), clave_kernel_release(void *);
]]
local F32, LENGTH = 10, 8

local function check(status)
    if status ~= 0 then error(ffi.string(clave.clave_last_error()), 0) end
end

-- `call` gets the place for a new handle, which the garbage collector then releases.
local function make(release, call)
    local place = ffi.new("void *[1]")
    check(call(place))
    return ffi.gc(place[0], release)
end

local function show(array)
    local values, words = ffi.new("float[?]", LENGTH), {}
    check(clave.clave_array_read(array, values, ffi.sizeof(values)))
    for i = 1, LENGTH do words[i] = values[i - 1] end
    print(table.concat(words, " "))
end

local context = make(clave.clave_context_release, function(out)
    return clave.clave_context_create(nil, out)
end)
local a = make(clave.clave_array_release, function(out)
    local values = ffi.new("float[?]", LENGTH, 2, 4, 4, 4, 5, 5, 7, 9)
    return clave.clave_array_create(context, F32, 1, ffi.new("int64_t[1]", LENGTH), values, out)
end)

local function evaluate(text)
    local formula = make(clave.clave_formula_release, function(out)
        return clave.clave_formula_create(context, text, nil, out)
    end)
    check(clave.clave_formula_set_array(formula, "a", a))
    return make(clave.clave_array_release, function(out)
        return clave.clave_formula_run(formula, 1, out)
    end)
end

local z = evaluate("(a - mean(a)) / std(a)")
show(z)

local kernel = make(clave.clave_kernel_release, function(out)
    local source = "kernel void scale(global float *z, float by) { z[get_global_id(0)] *= by; }"
    return clave.clave_kernel_create(context, source, nil, out)
end)
check(clave.clave_kernel_set_array(kernel, "z", z))
check(clave.clave_kernel_set_float(kernel, "by", 10))
check(clave.clave_kernel_run(kernel))
show(z)

print((select(2, pcall(evaluate, "maen(a)"))))
