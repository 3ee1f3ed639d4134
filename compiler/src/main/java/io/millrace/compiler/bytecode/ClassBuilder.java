package io.millrace.compiler.bytecode;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Type.getType;

import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.Method;

/**
 * A generated class that holds all of a query's code, and its subclasses of the runtime's
 * operators, whose methods only call that code.
 */
public final class ClassBuilder {
  /** Writes a method, given its parameters. Returns its result, or null if it is void. */
  public interface Body {
    @Nullable Term write(Code code, List<Term> parameters);
  }

  /** A class would pass the limits of a class file. */
  public static final class TooLargeException extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** Runs at the end of the constructor. */
  public final Code initializer = new Code();

  public final Term self;

  private final Class<?> base;
  private final Type type;
  private final ClassWriter writer;
  private final Map<String, byte[]> classes = new LinkedHashMap<>();
  private int names;

  /** The class has the one constructor of its base. */
  public ClassBuilder(String name, Class<?> base) {
    this.base = base;
    type = Type.getObjectType(name.replace('.', '/'));
    writer = begin(type, base);
    self = new Term(base, List.of(), 1, Emitter::loadThis);
  }

  private static ClassWriter begin(Type type, Class<?> base) {
    // A variable has one declared type, and only Object ones are given values of several classes.
    ClassWriter writer =
        new ClassWriter(ClassWriter.COMPUTE_FRAMES) {
          @Override
          protected String getCommonSuperClass(String first, String second) {
            return Type.getInternalName(Object.class);
          }
        };
    int access = ACC_PUBLIC | ACC_FINAL | Opcodes.ACC_SUPER;
    writer.visit(
        Opcodes.V25, access, type.getInternalName(), null, Type.getInternalName(base), null);
    return writer;
  }

  private String unique(String name) {
    return name + names++;
  }

  public Variable field(String name, Class<?> fieldType) {
    Variable field = new Variable(fieldType, null);
    makeField(field, name);
    return field;
  }

  /** A field that is set when the object is made. */
  public Term field(String name, Term value) {
    Variable field = field(name, value.type());
    initializer.assign(field, value);
    return field;
  }

  private void makeField(Variable variable, String name) {
    String field = unique(name);
    variable.fieldName = field;
    writer.visitField(ACC_PRIVATE, field, Type.getDescriptor(variable.type()), null, null);
  }

  /** Adds a void method; returns what makes calls of it. */
  public Function<List<Term>, Term> method(String name, List<Class<?>> parameters, Body body) {
    Method method = define(unique(name), void.class, parameters, body);
    return arguments ->
        new Term(
            void.class,
            Stream.concat(Stream.of(self), arguments.stream()).toList(),
            out -> out.invokeVirtual(type, method));
  }

  public void override(String name, Body body) {
    java.lang.reflect.Method original = abstractMethod(base, name);
    define(name, original.getReturnType(), List.of(original.getParameterTypes()), body);
  }

  private static java.lang.reflect.Method abstractMethod(Class<?> owner, String name) {
    return Stream.<Class<?>>iterate(owner, Objects::nonNull, Class::getSuperclass)
        .flatMap(each -> Stream.concat(Stream.of(each), Stream.of(each.getInterfaces())))
        .flatMap(each -> Stream.of(each.getDeclaredMethods()))
        .filter(
            method -> method.getName().equals(name) && Modifier.isAbstract(method.getModifiers()))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException(owner + " has no abstract " + name));
  }

  private Method define(String name, Class<?> returns, List<Class<?>> parameterTypes, Body body) {
    List<Variable> parameters =
        parameterTypes.stream().map(each -> new Variable(each, null)).toList();
    Code code = new Code();
    Term result = body.write(code, List.copyOf(parameters));
    Method method =
        new Method(
            name,
            getType(returns),
            parameterTypes.stream().map(Type::getType).toArray(Type[]::new));
    write(method, parameters, code, result);
    return method;
  }

  private void write(Method method, List<Variable> parameters, Code code, @Nullable Term result) {
    Splitter split = new Splitter(method.getName(), code.steps);
    List<Term> signature = Stream.concat(parameters.stream(), Stream.ofNullable(result)).toList();
    if (!split.pieces.isEmpty()) {
      split.shared(signature).forEach(variable -> makeField(variable, "shared"));
    }
    for (Splitter.Piece piece : split.pieces) {
      Emitter out = new Emitter(writer, type, ACC_FINAL, new Method(piece.call().method(), "()I"));
      out.piece(piece);
      out.endMethod();
    }
    Emitter out = new Emitter(writer, type, ACC_PUBLIC, method);
    out.receive(parameters);
    out.emit(split.body);
    if (result != null) {
      result.emit(out);
    }
    out.returnValue();
    out.endMethod();
  }

  /**
   * Makes an object of a new subclass. The first argument of its constructor is this object.
   *
   * @param methods the bodies of its abstract methods, in which {@link #self} is still this object
   */
  public Term subclass(Class<?> parent, List<Term> arguments, Map<String, Body> methods) {
    String name = unique(parent.getSimpleName());
    Type subclass = Type.getObjectType(type.getInternalName() + "$" + name);
    ClassWriter small = begin(subclass, parent);
    small.visitField(ACC_PRIVATE | ACC_FINAL, "code", type.getDescriptor(), null, null);
    Constructor<?> constructor = Members.constructor(parent, arguments);
    Emitter out = beginConstructor(small, subclass, constructor);
    out.loadThis();
    out.loadArg(0);
    out.checkCast(type);
    out.putField(subclass, "code", type);
    out.returnValue();
    out.endMethod();
    for (Map.Entry<String, Body> entry : methods.entrySet()) {
      java.lang.reflect.Method original = abstractMethod(parent, entry.getKey());
      List<Class<?>> parameters = List.of(original.getParameterTypes());
      Method target =
          define(entry.getKey() + name, original.getReturnType(), parameters, entry.getValue());
      Emitter forward = new Emitter(small, subclass, ACC_PUBLIC, Method.getMethod(original));
      forward.loadThis();
      forward.getField(subclass, "code", type);
      forward.loadArgs();
      forward.invokeVirtual(type, target);
      forward.returnValue();
      forward.endMethod();
    }
    classes.put(subclass.getClassName(), small.toByteArray());
    return Members.construct(subclass, parent, constructor, arguments);
  }

  private static Emitter beginConstructor(ClassWriter writer, Type type, Constructor<?> inherited) {
    Emitter out = new Emitter(writer, type, ACC_PUBLIC, Method.getMethod(inherited));
    out.loadThis();
    out.loadArgs();
    out.invokeConstructor(getType(inherited.getDeclaringClass()), Method.getMethod(inherited));
    return out;
  }

  /** The bytes of every class, by binary name. */
  public Map<String, byte[]> finish() {
    Method initialize = new Method("initialize", "()V");
    write(initialize, List.of(), initializer, null);
    Emitter out = beginConstructor(writer, type, base.getDeclaredConstructors()[0]);
    out.loadThis();
    out.invokeVirtual(type, initialize);
    out.returnValue();
    out.endMethod();
    try {
      classes.put(type.getClassName(), writer.toByteArray());
    } catch (ClassTooLargeException e) {
      throw new TooLargeException();
    }
    return classes;
  }
}
